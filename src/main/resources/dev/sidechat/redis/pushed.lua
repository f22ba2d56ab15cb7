-- One pushed session: its messages by position, and a ring of the positions last replaced in place.
-- The generation changes when all messages are replaced, and the stamp at every write.
local session, listing = KEYS[1], KEYS[2]
local action, id = ARGV[1], ARGV[2]
local RING = 1024
local PAGE_BYTES = 1024 * 1024
local PAGE_MESSAGES = 4096

local head = redis.call('HMGET', session, 'stamp', 'generation', 'size', 'edits', 'info')
local stamp, generation, info = head[1], head[2], head[5]
local size, edits = tonumber(head[3]) or 0, tonumber(head[4]) or 0

-- Replies with the next page of what the caller lacks, as
-- {stamp, generation, info, edits, afresh, more, messages...}, or with nil if there is no session.
if action == 'read' then
  if not stamp then
    redis.call('HDEL', listing, id)
    return
  end
  local held, seen = tonumber(ARGV[4]), tonumber(ARGV[5])
  local afresh = ARGV[3] ~= generation or held > size or seen > edits or edits - seen > RING
  if afresh then held, seen = 0, edits end
  local reply, bytes, sent = {stamp, generation, info, 0, afresh and 1 or 0, 0}, 0, {}
  local function send(position)
    if not sent[position] then
      local message = redis.call('HGET', session, position)
      table.insert(reply, message)
      bytes, sent[position] = bytes + #message, true
    end
  end
  while seen < edits and bytes < PAGE_BYTES do
    local position = tonumber(redis.call('HGET', session, 'e' .. seen % RING))
    if position < held then send(position) end
    seen = seen + 1
  end
  while held < size and bytes < PAGE_BYTES and #reply < PAGE_MESSAGES do
    send(held)
    held = held + 1
  end
  reply[4], reply[6] = seen, (seen < edits or held < size) and 1 or 0
  return reply
end

local channel, news = ARGV[3], ARGV[4]
if action == 'delete' then
  redis.call('UNLINK', session)
  redis.call('HDEL', listing, id)
  redis.call('PUBLISH', channel, news)
  return
end

-- A put or an append of position and message pairs. It replies with the count of edits, or with
-- nil if the session was written since the caller read it.
if (stamp or '') ~= ARGV[5] then return end
stamp, info = ARGV[6], ARGV[7]
-- A full Redis refuses only a script's first write, and would let a deletion through.
redis.call('HSET', listing, id, info)
if action == 'put' then
  redis.call('UNLINK', session)
  generation, size, edits = stamp, 0, 0
end
for index = 8, #ARGV, 2 do
  if tonumber(ARGV[index]) < size then
    redis.call('HSET', session, 'e' .. edits % RING, ARGV[index])
    edits = edits + 1
  else
    size = size + 1
  end
end
for index = 8, #ARGV, 2000 do
  redis.call('HSET', session, unpack(ARGV, index, math.min(index + 1999, #ARGV)))
end
redis.call('HSET', session,
  'stamp', stamp, 'generation', generation, 'size', size, 'edits', edits, 'info', info)
redis.call('PUBLISH', channel, news)
return edits
