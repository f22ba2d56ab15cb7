-- Sets a session's notes and tells the other servers. With a fourth argument it does so only if
-- they are still that, and replies 0 otherwise. No notes are the empty string.
local channel, news, after, before = ARGV[1], ARGV[2], ARGV[3], ARGV[4]
if before and (redis.call('GET', KEYS[1]) or '') ~= before then return 0 end
if after == '' then redis.call('DEL', KEYS[1]) else redis.call('SET', KEYS[1], after) end
redis.call('PUBLISH', channel, news)
return 1
