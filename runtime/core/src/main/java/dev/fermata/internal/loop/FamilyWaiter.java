package dev.fermata.internal.loop;

import dev.fermata.internal.engine.CancelRelay;

/** A wait that the bodies behind a framework's operators may be working for. */
public abstract class FamilyWaiter extends CancelRelay {
    protected FamilyWaiter() {}

    /** Those bodies. Safe from any thread. */
    protected abstract Family family();
}
