-- Stands before every script. Leases run on Redis's clock, so servers' clocks need not agree.
local LEASE_MS = 6000
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

