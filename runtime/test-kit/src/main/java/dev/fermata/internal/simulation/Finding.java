package dev.fermata.internal.simulation;

import java.util.List;

/** A failure that replays. */
public record Finding(long seed, List<Throwable> failures, String story, String message) {}
