package dev.fermata.trees;

import java.util.List;
import java.util.Optional;

/** What came of disturbing a tree at each of its steps, in each way, up to the first run that broke an invariant. */
record Verdict(int runs, Optional<String> breach) {
    static Verdict on(Tree tree) {
        Trial calm = Trial.undisturbed(tree);
        int runs = 1;
        if (!calm.ledger.broken.isEmpty()) {
            return new Verdict(runs, Optional.of(calm.ledger.broken + " with no disturbance of " + tree));
        }
        for (Disturber.Disturbance disturbance : Disturber.Disturbance.values()) {
            for (int step = 0; step < calm.disturber.steps(); step++) {
                List<String> broken = new Trial(tree, disturbance, step).ledger.broken;
                runs++;
                if (!broken.isEmpty()) {
                    return new Verdict(
                            runs, Optional.of(broken + " with " + disturbance + " at step " + step + " of " + tree));
                }
            }
        }
        return new Verdict(runs, Optional.empty());
    }
}
