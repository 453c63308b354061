package dev.fermata.internal;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;

/** What a generator awaits for an item that it has put in its own slot, so that an item takes no object. */
final class Emit extends Coroutine<Void> {
    static final Coroutine<Void> ITEM_IN_SLOT = new Emit();

    private Emit() {}

    @Override
    protected boolean suspends(Frame caller) {
        return true;
    }

    @Override
    protected boolean isReusable() {
        return true;
    }
}
