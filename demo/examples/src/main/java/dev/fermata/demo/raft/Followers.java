package dev.fermata.demo.raft;

import dev.fermata.demo.raft.Message.Ack;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a leader knows of the other nodes' logs, for one term. */
final class Followers {
    private final Map<String, Integer> next = new HashMap<>();
    private final Map<String, Integer> matched = new HashMap<>();

    Followers(List<String> names, int logLength) {
        names.forEach(name -> next.put(name, logLength));
    }

    /** How many entries to skip in the next append. */
    int next(String name) {
        return next.getOrDefault(name, 0);
    }

    /** An ack may be late, so what has matched never shrinks. */
    void heard(Ack ack) {
        int known = matched.merge(ack.from(), ack.matched() ? ack.length() : 0, Math::max);
        next.put(ack.from(), Math.max(known, ack.length()));
    }

    long countHaving(int length) {
        return matched.values().stream().filter(has -> has >= length).count();
    }
}
