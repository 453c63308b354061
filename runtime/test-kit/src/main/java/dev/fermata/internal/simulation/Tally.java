package dev.fermata.internal.simulation;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Counts the runs of an exploration, and the distinct schedules and cancel points among them. */
public final class Tally {
    private final Set<Long> cancelPoints = new HashSet<>();
    private long[] schedules = new long[64];
    private int size;
    private long runs;

    void add(Run run) {
        runs++;
        cancelPoints.addAll(run.cancelPoints());
        if (size == schedules.length) {
            compact();
            schedules = Arrays.copyOf(schedules, Math.max(schedules.length, 2 * size));
        }
        schedules[size++] = run.fingerprint;
    }

    private void compact() {
        Arrays.sort(schedules, 0, size);
        int distinct = 0;
        for (int i = 0; i < size; i++) {
            if (i == 0 || schedules[i] != schedules[distinct - 1]) {
                schedules[distinct++] = schedules[i];
            }
        }
        size = distinct;
    }

    public long runs() {
        return runs;
    }

    public long schedules() {
        compact();
        return size;
    }

    public long cancelPoints() {
        return cancelPoints.size();
    }
}
