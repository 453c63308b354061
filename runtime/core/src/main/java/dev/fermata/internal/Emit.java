package dev.fermata.internal;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;

/** What a generator awaits to hand over an item. It never runs, since the {@link Generator} takes it first. */
final class Emit extends Coroutine<Void> {
    final Object item;

    Emit(Object item) {
        this.item = item;
    }

    @Override
    protected Object step(Fiber fiber) {
        throw new IllegalStateException("emit() was reached outside a generator");
    }
}
