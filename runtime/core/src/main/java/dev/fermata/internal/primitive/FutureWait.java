package dev.fermata.internal.primitive;

/** A wait for a future, which by default leaves that alone when it is cancelled. */
public interface FutureWait {
    /** Has a cancel go on to the future, since nobody else holds that. Must be called before the wait begins. */
    void own();
}
