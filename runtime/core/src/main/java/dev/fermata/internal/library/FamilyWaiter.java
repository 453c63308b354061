package dev.fermata.internal.library;

import dev.fermata.internal.engine.Relay;

/** A wait that the bodies behind a framework's operators may be working for. */
public abstract class FamilyWaiter extends Relay {
    protected FamilyWaiter() {}

    /** Those bodies. Safe from any thread. */
    protected abstract Family family();
}
