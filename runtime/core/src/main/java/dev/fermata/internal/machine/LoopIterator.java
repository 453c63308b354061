package dev.fermata.internal.machine;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import java.util.Optional;

/** An iterator that can do less for {@code awaitEach}, which awaits each item at once and always stops it if it is left. */
public abstract class LoopIterator<T> implements AsyncIterator<T> {
    public LoopIterator() {}

    /** What {@code awaitEach} calls in place of {@link #next}. */
    public abstract Coroutine<Optional<T>> nextInLoop();
}
