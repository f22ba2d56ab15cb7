-- One pushed session: its messages by position, and a ring of the positions last replaced in place.
-- The generation changes when all messages are replaced, and the stamp at every write.
local session, listing = KEYS[1], KEYS[2]
local action, id = ARGV[1], ARGV[2]
local RING = 1024
-- What a message costs its reader beside its text.
local MESSAGE_BYTES = 200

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
  -- The caller names its copy by generation or, if it is unsure of that, by stamp.
  local copy, held, seen, pageBytes = ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
  local afresh = (copy ~= generation and copy ~= stamp) or edits - seen > RING
  if afresh then held, seen = 0, edits end
  local reply, bytes, sent = {stamp, generation, info, 0, afresh and 1 or 0, 0}, 0, {}
  local function send(position)
    if not sent[position] then
      local message = redis.call('HGET', session, position)
      table.insert(reply, message)
      bytes, sent[position] = bytes + #message + MESSAGE_BYTES, true
    end
  end
  while seen < edits and bytes < pageBytes do
    local position = tonumber(redis.call('HGET', session, 'e' .. seen % RING))
    if position < held then send(position) end
    seen = seen + 1
  end
  while held < size and bytes < pageBytes do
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

-- A put or an append of position and message pairs. It replies {generation, edits}, or with
-- nil if the session was written since the caller read it.
if (stamp or '') ~= ARGV[5] then return end
stamp, info = ARGV[6], ARGV[7]
-- A full Redis refuses only a script's first write, and would let a deletion through.
redis.call('HSET', listing, id, info)
if action == 'put' then
  redis.call('UNLINK', session)
  generation, size, edits = 'from ' .. stamp, 0, 0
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
return {generation, edits}
