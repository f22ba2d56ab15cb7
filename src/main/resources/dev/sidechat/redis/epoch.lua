-- Records a session's epoch, and replies 1 to the one server that finds a change.
local epoch, keepMs, newToServer = ARGV[1], ARGV[2], ARGV[3] == '1'
local known = redis.call('GET', KEYS[1])
if known and known ~= epoch and not newToServer then
  -- This read began before the reset that another server has already found.
  return 0
end
redis.call('SET', KEYS[1], epoch, 'PX', keepMs)
return (known and known ~= epoch) and 1 or 0
