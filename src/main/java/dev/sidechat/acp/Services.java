package dev.sidechat.acp;

import dev.sidechat.command.BtwMode;
import dev.sidechat.hook.Collectors;
import dev.sidechat.notes.Notes;
import java.time.InstantSource;

/** What all the conversations of one proxy share. The notes' futures are always complete. */
record Services(
    Desk desk,
    Outlet editor,
    Uplink uplink,
    Notes notes,
    Receipts receipts,
    Collectors collectors,
    OwnTranscripts transcripts,
    InstantSource clock,
    BtwMode btw) {}
