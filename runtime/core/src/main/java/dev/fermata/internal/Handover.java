package dev.fermata.internal;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;

/** What a generator awaits to hand over another iterator. It never runs, since the {@link Generator} takes it. */
final class Handover extends Coroutine<Void> {
    enum Kind {
        /** All the items of an iterator, after which the generator goes on. */
        ITEMS,
        /** All the items of an iterator, after which the generator would only end. */
        REST
    }

    final Kind kind;
    final Object subject;

    Handover(Kind kind, Object subject) {
        this.kind = kind;
        this.subject = subject;
    }

    @Override
    protected Object step(Fiber fiber) {
        throw new IllegalStateException("emit() was reached outside a generator");
    }
}
