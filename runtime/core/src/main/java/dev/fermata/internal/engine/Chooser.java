package dev.fermata.internal.engine;

import java.util.List;

/** The seam for the order of turns. A loop that has none runs its jobs first in, first out. */
public interface Chooser {
    /** Picks the job to run next from those that are ready, which are listed oldest first. */
    Job choose(List<Job> ready);
}
