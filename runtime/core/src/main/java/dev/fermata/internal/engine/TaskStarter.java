package dev.fermata.internal.engine;

/** Who starts a fiber from outside its loop. It is woken in a turn of its own after the fiber's end, or at that of the loop. */
public abstract class TaskStarter extends Waiter {
    protected TaskStarter() {}

    /** Called in the first step of a fiber whose root is only a {@linkplain Frame#isPlaceholder placeholder}. */
    protected abstract Frame makeRoot() throws Exception;
}
