package dev.fermata.trees;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing tree as small as it can be while it still fails. */
final class Shrinker {
    private Shrinker() {}

    static Tree shrink(Tree tree, Predicate<Tree> fails) {
        return simpler(tree)
                .filter(fails)
                .findFirst()
                .map(next -> shrink(next, fails))
                .orElse(tree);
    }

    private static Stream<Tree> simpler(Tree tree) {
        Stream<Tree> settings = Stream.of(
                new Tree(false, tree.threaded(), tree.stock(), tree.schedule(), tree.plan()),
                new Tree(tree.hosted(), false, tree.stock(), tree.schedule(), tree.plan()));
        return Stream.concat(settings, simpler(tree.plan()).stream().map(tree::with))
                .filter(other -> !other.equals(tree));
    }

    private static List<Plan> simpler(Plan plan) {
        Kind kind = plan.kind();
        List<Plan> plans = new ArrayList<>();
        Plan simplest = new Plan(kind.role == Kind.Role.WORK ? Kind.SLEEP : Kind.MARKED, 0, List.of());
        if (!plan.equals(simplest)) {
            plans.add(simplest);
        }
        if (kind.roleOfParts == kind.role) {
            plans.addAll(plan.parts());
        }
        for (int i = 0; i < plan.parts().size(); i++) {
            if (plan.parts().size() > kind.minParts) {
                List<Plan> fewer = new ArrayList<>(plan.parts());
                fewer.remove(i);
                plans.add(new Plan(kind, plan.ms(), fewer));
            }
            for (Plan part : simpler(plan.parts().get(i))) {
                List<Plan> changed = new ArrayList<>(plan.parts());
                changed.set(i, part);
                plans.add(new Plan(kind, plan.ms(), changed));
            }
        }
        return plans;
    }
}
