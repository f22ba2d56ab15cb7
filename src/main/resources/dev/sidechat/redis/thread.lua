-- One thread: a log of event batches, the servers that watch it, and the lease on its running
-- question. Every action but leave replies {outcome, version, lapsed, log bytes, log...}.
local thread, users = KEYS[1], KEYS[2]
local action, server, inboxes, user, idle = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])

-- Watchers call every few seconds, so this outlasts any that is alive.
local WATCHED_MS = 60000
local RENEW_MS = 5000

local head = redis.call('HMGET', thread,
  'version', 'count', 'bytes', 'watchers', 'runner', 'lease', 'renewed', 'contested')
-- Versions start from the time, so a thread that is made again repeats none.
local version = tonumber(head[1]) or now * 1000
local count, bytes = tonumber(head[2]) or 0, tonumber(head[3]) or 0
local runner, lease = head[5] or '', tonumber(head[6]) or 0
local renewed, contested = tonumber(head[7]) or 0, head[8] or ''

local others, watching = {}, false
for watcher in string.gmatch(head[4] or '', '%S+') do
  if watcher == server then watching = true else table.insert(others, watcher) end
end

local function save(outcome, answering)
  if answering then runner, lease = server, now + LEASE_MS end
  local renew = now - renewed > RENEW_MS
  redis.call('HSET', thread, 'version', version, 'count', count, 'bytes', bytes,
    'watchers', server .. ' ' .. table.concat(others, ' '), 'runner', runner, 'lease', lease,
    'renewed', renew and now or renewed, 'contested', contested)
  if renew then
    redis.call('PEXPIRE', thread, idle + WATCHED_MS)
    redis.call('ZREMRANGEBYSCORE', users, '-inf', now)
    redis.call('ZADD', users, now + idle + WATCHED_MS, user)
    redis.call('PEXPIRE', users, math.max(idle + WATCHED_MS, redis.call('PTTL', users)))
  end
  local lapsed = not answering and (lease < now or runner == server)
  return {outcome, version, lapsed and 1 or 0, bytes}
end

if action == 'open' then
  renewed = 0
  local reply = save('READ', false)
  for entry = 1, count do table.insert(reply, redis.call('HGET', thread, entry)) end
  return reply
end

if not watching then return {'FORGOTTEN', 0, 0, 0} end

if action == 'leave' then
  if #others == 0 and count == 0 then
    redis.call('DEL', thread)
    redis.call('ZREM', users, user)
  else
    redis.call('HSET', thread, 'watchers', table.concat(others, ' '))
    if #others == 0 then redis.call('PEXPIRE', thread, idle) end
  end
  return
end

if action == 'check' then return save('READ', ARGV[6] == '1') end

local expected, answering, events, whole = tonumber(ARGV[6]), ARGV[7] == '1', ARGV[8], ARGV[9]
if version ~= expected then
  if runner ~= server then redis.call('HSET', thread, 'contested', server) end
  return {'READ', version, 0, bytes}
end

if whole then
  redis.call('UNLINK', thread)
  count, bytes, renewed = 0, 0, 0
end
local entry = whole or events
if entry ~= '[]' then
  redis.call('HSET', thread, count + 1, entry)
  count, bytes = count + 1, bytes + #entry
end
version = version + 1

for index = #others, 1, -1 do
  local news = string.format('thread\n%s\n%s\n%d ', server, thread, version) .. events
  if redis.call('PUBLISH', inboxes .. others[index], news) == 0 then table.remove(others, index) end
end

local outcome = (contested == '' or contested == server) and 'WRITTEN' or 'CONTESTED'
contested = ''
return save(outcome, answering)
