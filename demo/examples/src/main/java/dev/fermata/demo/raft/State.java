package dev.fermata.demo.raft;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a node must still know after a crash. */
record State(int term, Optional<String> vote, List<Entry> log) {
    static final State BLANK = new State(0, Optional.empty(), List.of());

    State {
        log = List.copyOf(log);
    }

    State inTerm(int newTerm) {
        return new State(newTerm, Optional.empty(), log);
    }

    State votingFor(String candidate) {
        return new State(term, Optional.of(candidate), log);
    }

    Position after(int length) {
        return new Position(length, length == 0 ? 0 : log.get(length - 1).term());
    }

    Position end() {
        return after(log.size());
    }

    boolean has(Position position) {
        return position.length() <= log.size() && after(position.length()).equals(position);
    }

    /** Where to look next for a match. It skips a whole term of entries in conflict, since each try takes a heartbeat. */
    int retryBefore(Position missing) {
        if (missing.length() > log.size()) {
            return log.size();
        }
        int length = missing.length();
        while (length > 0 && after(length).term() == after(missing.length()).term()) {
            length--;
        }
        return length;
    }

    /** Only a conflict cuts the log short, since the entries may be a late copy of ones that it has had. */
    State withEntries(int from, List<Entry> entries) {
        int to = from + entries.size();
        if (to <= log.size() && log.subList(from, to).equals(entries)) {
            return this;
        }
        List<Entry> merged = new ArrayList<>(log.subList(0, from));
        merged.addAll(entries);
        return new State(term, vote, merged);
    }
}
