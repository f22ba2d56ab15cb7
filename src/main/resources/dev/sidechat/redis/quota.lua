-- One user's permits: when each was taken, and until when its server holds it.
local asked, running = KEYS[1], KEYS[2]
local action, permit = ARGV[1], ARGV[2]
local MINUTE_MS = 60000

if action == 'renew' then
  for index = 2, #ARGV do redis.call('ZADD', running, now + LEASE_MS, ARGV[index]) end
  redis.call('PEXPIRE', running, LEASE_MS)
  return
end

if action ~= 'acquire' then
  redis.call('ZREM', running, permit)
  if action == 'refund' then redis.call('ZREM', asked, permit) end
  return
end

-- Replies 0 for a permit, -1 when too many are running, and else how long to wait.
local perMinute, maxRunning, at = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
if maxRunning > 0 then
  redis.call('ZREMRANGEBYSCORE', running, '-inf', now)
  if redis.call('ZCARD', running) >= maxRunning then return -1 end
end
if perMinute > 0 then
  redis.call('ZREMRANGEBYSCORE', asked, '-inf', at - MINUTE_MS)
  if redis.call('ZCARD', asked) >= perMinute then
    return redis.call('ZRANGE', asked, 0, 0, 'WITHSCORES')[2] + MINUTE_MS - at
  end
  redis.call('ZADD', asked, at, permit)
  redis.call('PEXPIRE', asked, MINUTE_MS)
end
redis.call('ZADD', running, now + LEASE_MS, permit)
redis.call('PEXPIRE', running, LEASE_MS)
return 0
