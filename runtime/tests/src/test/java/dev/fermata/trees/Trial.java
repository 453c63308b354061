package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.util.Arrays;

/** Runs a tree once, with one disturbance at one of its steps. */
final class Trial {
    final Ledger ledger = new Ledger();
    final Disturber disturber;

    Trial(Tree tree, Disturber.Disturbance disturbance, int disturbedStep) {
        World world = tree.hosted()
                ? new HostedWorld(ledger)
                : new VirtualWorld(ledger, tree.plan().contains(Kind.VIA_SHIELD), tree.schedule());
        disturber = new Disturber(ledger, world, disturbance, disturbedStep);
        Shared shared = new Shared(ledger);
        Work work =
                new Work(ledger, world, disturber, tree.threaded() ? Caller.OTHER_THREAD : Caller.LOOP_THREAD, shared);
        try {
            world.run(supervise(tree, work, shared.items()));
            shared.items().audit();
            ledger.close();
        } catch (RuntimeException | Error escaped) {
            ledger.broken.add("the run threw " + escaped + " at " + Arrays.toString(escaped.getStackTrace()));
        }
    }

    static Trial undisturbed(Tree tree) {
        return new Trial(tree, Disturber.Disturbance.FAILURE, -1);
    }

    @Async
    private Coroutine<Void> supervise(Tree tree, Work work, Items items) {
        getEventLoop()
                .setExceptionHandler((source, context) ->
                        ledger.see(context.exception().orElseGet(() -> new AssertionError(context.message()))));
        items.stock(tree.stock());
        Ledger.Visit top = ledger.new Visit(null);
        // Its scope is what makes a cancel that the plan's own finally blocks replace still count.
        Task<Integer> root =
                createTask(waitFor(Adapted.withHooks(ledger, work.visit(tree.plan(), top, false)), World.NEVER));
        disturber.aimAt(root);
        ledger.seeFailures(await(gatherSettled(root)));
        top.leave();
        return done();
    }
}
