package dev.fermata.processor.fuzz;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes a failing program smaller for as long as it fails in the same way. */
final class Shrinker {
    private static final int EDITS_PER_BATCH = 12;

    private record Edit(Node from, Node to) {
        int saving() {
            return from.size() - to.size();
        }

        /** Stays the same while other parts of the program change. */
        List<Object> key() {
            return List.of(from, to.size());
        }
    }

    private Shrinker() {}

    static Failure shrink(Failure failure, Comparison comparison) {
        Failure smallest = failure;
        Failure before;
        // An edit that failed may work after others have, as when a variable has lost its last use.
        do {
            before = smallest;
            smallest = sweep(before, comparison);
        } while (smallest.program().size() < before.program().size());
        return smallest;
    }

    private static Failure sweep(Failure failure, Comparison comparison) {
        Failure smallest = failure;
        Set<List<Object>> useless = new HashSet<>();
        while (true) {
            Node program = smallest.program();
            List<Edit> edits = program.descendants()
                    .flatMap(node -> node.standIns().map(standIn -> new Edit(node, standIn)))
                    .filter(edit -> !useless.contains(edit.key()))
                    .sorted(Comparator.comparingInt(Edit::saving).reversed())
                    .limit(EDITS_PER_BATCH)
                    .toList();
            if (edits.isEmpty()) {
                return smallest;
            }
            List<Node> candidates = edits.stream()
                    .map(edit -> program.replace(edit.from, edit.to))
                    .toList();
            List<Verdict> verdicts = comparison.judge(candidates);
            for (int i = edits.size() - 1; i >= 0; i--) {
                if (verdicts.get(i).signature().equals(failure.verdict().signature())) {
                    smallest = new Failure(failure.seed(), candidates.get(i), verdicts.get(i));
                } else {
                    useless.add(edits.get(i).key());
                }
            }
        }
    }
}
