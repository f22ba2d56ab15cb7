-- Records a session's epoch. A change is recorded only once its reset is over, and until then the
-- second key keeps other servers waiting, or for as long as the one that found it may be alive.
local step, epoch, keepMs, newToServer = ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1'
if step == 'finish' then
  redis.call('DEL', KEYS[2])
else
  local known = redis.call('GET', KEYS[1])
  if known and known ~= epoch then
    if not newToServer then
      -- This read may have begun before the reset that another server has already found.
      return {'stale'}
    end
    return redis.call('SET', KEYS[2], 1, 'NX', 'PX', 5000) and {'changed', known} or {'wait'}
  end
end
redis.call('SET', KEYS[1], epoch, 'PX', keepMs)
return {'same'}
