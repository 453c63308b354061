package dev.fermata.trees;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** What a node of a plan does. */
enum Kind {
    SLEEP(Role.WORK, 3),
    FAIL(Role.WORK, 2),
    PUT(Role.WORK, 2),
    TAKE(Role.WORK, 1),
    DRAIN(Role.WORK, 1),
    CLOSE_QUEUE(Role.WORK, 1),
    WAKE_BY_CONTINUATION(Role.WORK, 1),
    WAKE_BY_STAGE(Role.WORK, 1),
    CALL_FUTURE_METHOD(Role.WORK, 1),
    STAGE_AS_RESOURCE(Role.WORK, 1),
    TIDY(Role.WORK, 3),
    IGNORE_FUTURE(Role.WORK, 1),
    IGNORE_DONE(Role.WORK, 1),
    ABANDON_GENERATOR(Role.WORK, 1),

    AWAIT_MONO(Role.WORK, 2),

    // Their part is the body of a method that returns a Mono, or a Flux if their time is odd.
    CALLED(Role.WORK, 2, Role.WORK, 1, 1),
    BEHIND_OPERATORS(Role.WORK, 4, Role.WORK, 1, 1),
    /** A request of its own, whose subscription is cancelled after its time. */
    SUBSCRIBED(Role.WORK, 4, Role.WORK, 1, 1),

    WAIT_FOR(Role.WORK, 2, Role.WORK, 1, 1),
    TIMEOUT(Role.WORK, 2, Role.WORK, 1, 1),
    LOCKED(Role.WORK, 2, Role.WORK, 1, 1),
    LIMITED(Role.WORK, 2, Role.WORK, 1, 1),
    JOIN(Role.WORK, 2, Role.WORK, 1, 1),
    CATCH(Role.WORK, 2, Role.WORK, 1, 1),
    SEQUENCE(Role.WORK, 2, Role.WORK, 2, 3),
    GATHER(Role.WORK, 2, Role.WORK, 2, 3),
    SETTLED(Role.WORK, 2, Role.WORK, 2, 3),
    RACE(Role.WORK, 2, Role.WORK, 2, 3),
    GROUP(Role.WORK, 2, Role.WORK, 2, 3),
    AS_COMPLETED(Role.WORK, 2, Role.WORK, 2, 3),

    // The second part is the cleanup of the first.
    FINALLY(Role.WORK, 2, Role.WORK, 2, 2),
    RESOURCE(Role.WORK, 2, Role.WORK, 2, 2),
    GENERATE_WITH_DEADLINE(Role.WORK, 1, Role.WORK, 2, 2),
    /** Its third part is the consumer's. */
    GENERATE(Role.WORK, 2, Role.WORK, 3, 3),

    RECEIVE(Role.WORK, 8, Role.SOURCE, 1, 1),
    RECEIVE_EACH(Role.WORK, 2, Role.SOURCE, 2, 3),
    RECEIVE_EACH_WITH_DEADLINE(Role.WORK, 1, Role.SOURCE, 2, 3),

    RESUME_NOW(Role.SOURCE, 1),
    RESUME_LATER(Role.SOURCE, 2),
    RESUME_TWICE(Role.SOURCE, 1),
    FAIL_THEN_RESUME(Role.SOURCE, 1),
    STAGE(Role.SOURCE, 2),
    MONO_CALLED(Role.SOURCE, 1),
    MONO_BEHIND_OPERATORS(Role.SOURCE, 2),
    MARKED(Role.SOURCE, 1),
    /** Swallows a cancel, and gives its value anyway. */
    MARKED_STUBBORN(Role.SOURCE, 1),
    LOCK(Role.SOURCE, 1),
    PERMIT(Role.SOURCE, 2),
    ITEM(Role.SOURCE, 3),
    NEXT_ITEM(Role.SOURCE, 1),
    BROKEN(Role.SOURCE, 2),

    VIA_RACE(Role.SOURCE, 3, Role.SOURCE, 2, 3),
    VIA_GATHER(Role.SOURCE, 3, Role.SOURCE, 2, 3),
    VIA_SETTLED(Role.SOURCE, 2, Role.SOURCE, 2, 3),
    VIA_WAIT_FOR(Role.SOURCE, 2, Role.SOURCE, 1, 1),
    VIA_SHIELD(Role.SOURCE, 2, Role.SOURCE, 1, 1),
    VIA_MARKED_CODE(Role.SOURCE, 1, Role.SOURCE, 1, 1);

    enum Role {
        /** The user's async code. */
        WORK,
        /** Gives values that must not get lost, with no unmarked code between them and their receiver. */
        SOURCE
    }

    final Role role;
    /** How often it is picked, against the other leaves or branches of its role. */
    final int weight;

    final Role roleOfParts;
    final int minParts;
    final int maxParts;

    Kind(Role role, int weight) {
        this(role, weight, role, 0, 0);
    }

    Kind(Role role, int weight, Role roleOfParts, int minParts, int maxParts) {
        this.role = role;
        this.weight = weight;
        this.roleOfParts = roleOfParts;
        this.minParts = minParts;
        this.maxParts = maxParts;
    }

    /** Whether it may cancel its parts of its own accord, which it then does once. */
    boolean cancels() {
        return switch (this) {
            case SEQUENCE,
                    CATCH,
                    JOIN,
                    SETTLED,
                    CALLED,
                    BEHIND_OPERATORS,
                    FINALLY,
                    RESOURCE,
                    LOCKED,
                    LIMITED,
                    GENERATE -> false;
            default -> true;
        };
    }

    /** Whether that part runs in a {@code finally} block or a {@code closeAsync}. */
    boolean isCleanup(int part) {
        return part == 1 && (this == FINALLY || this == RESOURCE || this == GENERATE || this == GENERATE_WITH_DEADLINE);
    }

    static Kind random(SplittableRandom random, Role role, boolean leaf) {
        List<Kind> choices = Arrays.stream(values())
                .filter(kind -> kind.role == role && (kind.maxParts == 0) == leaf)
                .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                .toList();
        return choices.get(random.nextInt(choices.size()));
    }
}
