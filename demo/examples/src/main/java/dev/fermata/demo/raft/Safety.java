package dev.fermata.demo.raft;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Raft's promises. It remembers what it has seen, since the nodes forget in a crash. */
final class Safety {
    private final Map<String, Node> nodes;
    private final Collection<Disk> disks;
    private final Map<Integer, String> leaders = new HashMap<>();
    private final List<Entry> committed = new ArrayList<>();

    /** Both are live views. */
    Safety(Map<String, Node> nodes, Collection<Disk> disks) {
        this.nodes = nodes;
        this.disks = disks;
    }

    boolean eachTermHasOneLeader() {
        return nodes.entrySet().stream()
                .filter(node -> node.getValue().isLeader())
                .allMatch(
                        node -> leaders.computeIfAbsent(node.getValue().state().term(), term -> node.getKey())
                                .equals(node.getKey()));
    }

    boolean committedEntriesAgree() {
        for (Node node : nodes.values()) {
            List<Entry> own = node.committed();
            if (own.size() > committed.size()) {
                committed.addAll(own.subList(committed.size(), own.size()));
            }
            if (!startsWith(committed, own)) {
                return false;
            }
        }
        return true;
    }

    boolean committedEntriesAreOnMostDisks() {
        long keeping = disks.stream()
                .filter(disk -> startsWith(disk.read().log(), committed))
                .count();
        return 2 * keeping > disks.size();
    }

    private static boolean startsWith(List<Entry> log, List<Entry> prefix) {
        return log.size() >= prefix.size() && log.subList(0, prefix.size()).equals(prefix);
    }
}
