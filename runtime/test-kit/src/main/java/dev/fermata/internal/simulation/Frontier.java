package dev.fermata.internal.simulation;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The paths that an exhaustive search has yet to run, those with the fewest departures first. So the first that fails is as
 * simple as any. Each is made from the run that it last departs from, and so only once.
 */
final class Frontier {
    /**
     * A run that has been played.
     *
     * @param options how many each of its choices after the last departure had
     * @param before a hash of the same for the earlier choices
     */
    @SuppressWarnings("ArrayRecordComponent") // There may be a million, and none is compared.
    private record Played(Path path, int[] options, int before) {}

    /** A path, and a hash of the options that it must meet up to its last departure. */
    record Next(Path path, int expected) {
        boolean fits(int[] options) {
            return options.length > path.position() && hash(1, options, path.position() + 1) == expected;
        }
    }

    private final Queue<Played> played = new ArrayDeque<>();
    private final long limit;

    /** How many paths it knows of, played or not. */
    private long known = 1;

    private int index;
    private int option;

    /** It keeps no more than it needs for so many runs. */
    Frontier(long limit) {
        this.limit = limit;
    }

    static Next first() {
        return new Next(Path.USUAL, 1);
    }

    private static int hash(int start, int[] options, int count) {
        int hash = start;
        for (int i = 0; i < count; i++) {
            hash = 31 * hash + options[i];
        }
        return hash;
    }

    void add(Next run, int[] options) {
        int[] later = Arrays.copyOfRange(options, run.path.position() + 1, options.length);
        if (later.length > 0 && known <= limit) {
            played.add(new Played(run.path, later, run.expected));
            known += Arrays.stream(later).asLongStream().sum() - later.length;
        }
    }

    /** Null once none is left. */
    @Nullable
    Next next() {
        Played parent = played.peek();
        if (parent == null) {
            return null;
        }
        Next next = new Next(
                new Path(parent.path, parent.path.position() + 1 + index, ++option),
                hash(parent.before, parent.options, index + 1));
        if (option == parent.options[index] - 1) {
            option = 0;
            if (++index == parent.options.length) {
                index = 0;
                played.remove();
            }
        }
        return next;
    }
}
