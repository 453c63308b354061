package dev.fermata.test;

import dev.fermata.Coroutine;

/** What a {@link Simulation} runs, once for each seed. It must make all its state anew each time. */
@FunctionalInterface
public interface Scenario {
    /** Called inside the run's main task, which then awaits the result. To fail the run, throw. */
    Coroutine<?> run(World world) throws Exception;
}
