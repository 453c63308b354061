package dev.fermata.demo.store;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import dev.fermata.test.World;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Locale;

/** Finds the bug of {@link Replica}, tells its story, replays it, and then tries the corrected version. */
public final class StoreSimulation {
    private static final int RUNS = 10_000;

    private StoreSimulation() {}

    /** Two clients write, the primary crashes, and the backup must have what the primary had. */
    @Async
    private static Coroutine<Void> failOver(World world, boolean fixed) throws IOException {
        await(gather(
                world.host("primary", new Replica("backup", fixed).listen()),
                world.host("backup", new Replica(null, fixed).listen())));
        await(gather(
                createTask(Replica.ask("primary", "put tea")).named("ann"),
                createTask(Replica.ask("primary", "put jam")).named("bob")));
        String before = await(Replica.ask("primary", "get"));
        world.crash("primary");
        String after = await(Replica.ask("backup", "get"));
        if (!after.equals(before)) {
            throw new AssertionError("the primary had " + before + ", but after its crash the store has " + after);
        }
        return done();
    }

    /** Prints each stage. */
    public static void show(PrintStream out) {
        out.println("A primary copies each write to a backup. Two clients write, and then the primary crashes.\n");
        SimulationFailure found = failureOf(Simulation.create());
        out.println(found.getMessage());

        SimulationFailure again =
                failureOf(Simulation.create().seed(found.seed()).runs(1));
        out.println("The replay tells " + (again.story().equals(found.story()) ? "the same" : "another") + " story.");

        Simulation.create().runs(RUNS).explore(world -> failOver(world, true));
        out.printf(Locale.ROOT, "With a backup that ignores a copy older than its own, %,d runs pass.%n", RUNS);
    }

    private static SimulationFailure failureOf(Simulation simulation) {
        try {
            simulation.explore(world -> failOver(world, false));
        } catch (SimulationFailure failure) {
            return failure;
        }
        throw new IllegalStateException("The simulation didn't find the bug");
    }
}
