package dev.fermata.internal.loop;

import dev.fermata.internal.engine.CancelRelay;

/** A wait that the bodies behind a framework's operators may be working for. */
public abstract class BodyFamilyWaiter extends CancelRelay {
    protected BodyFamilyWaiter() {}

    /** Those bodies. Safe from any thread. */
    protected abstract BodyFamily family();
}
