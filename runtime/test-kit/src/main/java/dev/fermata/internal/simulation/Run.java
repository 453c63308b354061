package dev.fermata.internal.simulation;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.simulation.net.Machine;
import dev.fermata.internal.simulation.net.MemoryNetwork;
import dev.fermata.internal.testing.Driver;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, and what its {@code World} does. */
public final class Run extends Driver {
    /** How many of the ready jobs a task may be picked from, which bounds the cost of a step. */
    private static final int WINDOW = 64;

    /** How long a replay waits, in all, to see whether another thread ends a wait. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

    private static final long USERS_STREAM = 16;

    final Dice dice;
    final Story story;

    /** Of the steps up to the first failure: who took each, and when. */
    long fingerprint;

    long steps;

    /** What shows that the run is not the seed's alone. */
    volatile @Nullable IllegalStateException intrusion;

    /** Whether a task still waited for a stage or a callback when its patience ran out. */
    boolean gaveUpOnAStage;

    /** Where it first made a thread. */
    @Nullable
    Throwable newThread;

    private final Plan plan;
    private final Thread thread = Thread.currentThread();
    private final Turns turns;
    private final Cancels cancels;
    private final ThreadCalls calls = new ThreadCalls();
    private final MemoryNetwork network;
    private final Random random;
    private long patience;
    private boolean anyCrash;
    private boolean killing;

    /** A run that is told keeps its story. One that is patient gives other threads the time to show themselves. */
    Run(Plan plan, Seed seed, boolean told, boolean patient) {
        super(Loop.withVirtualTime(), plan.stepLimit());
        this.plan = plan;
        dice = new Dice(seed);
        story = new Story(scheduler.clock, told);
        turns = new Turns(dice, plan.policy());
        cancels = new Cancels(dice, story);
        network = new MemoryNetwork(scheduler, dice, story, calls.waiting::add);
        random = dice.stream(USERS_STREAM);
        patience = patient ? PATIENCE_NANOS : 0;
        scheduler.poller = network;
        scheduler.sweeps = false;
    }

    /** Returns its failures, first to last. */
    List<Throwable> play() {
        Consumer<Throwable> outer = NewThreads.WATCHER.get();
        NewThreads.WATCHER.set(place -> newThread = newThread == null ? place : newThread);
        try {
            runMain(main());
            finish();
            if (failures.isEmpty()) {
                network.unknownPartitionedHost()
                        .ifPresent(name -> fail(new IllegalArgumentException(
                                "A partition named the host \"" + name + "\", which was never started")));
            }
        } finally {
            NewThreads.WATCHER.set(outer);
        }
        return failures;
    }

    /** All the work that it has done, which unlike {@link #steps} counts callbacks and the cleanup after a failure. */
    long cost() {
        return scheduler.jobsRun;
    }

    boolean wasInterrupted() {
        return interrupted;
    }

    @Async
    private Coroutine<Void> main() {
        try {
            await(requireNonNull(plan.body().start(this), "The scenario returned null. Return a coroutine."));
            return done();
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
    }

    @Override
    protected void fireTimers() {
        stepper.fireTimers(tied -> {
            if (turns.shuffle(tied)) {
                story.note("clock", () -> tied.size() + " timers tie, and fire in another order");
            }
        });
    }

    @Override
    protected void step() {
        if (!calls.waiting.isEmpty() && !turns.holdsCallBack()) {
            runCall();
            return;
        }
        List<Fiber> choices = stepper.choices(WINDOW);
        if (choices.isEmpty()) {
            stepper.run(null);
            return;
        }
        Fiber task = choices.size() == 1 ? choices.get(0) : turns.pick(choices);
        if (killIfCrashed(task)) {
            return;
        }
        if (failures.isEmpty()) {
            steps++;
            fingerprint = (fingerprint * 31 + Fibers.number(task)) * 31 + scheduler.clock.now();
        }
        Machine machine = network.machineOf(task);
        cancels.beforeStep(task);
        story.beforeStep(task);
        stepper.run(task);
        story.afterStep(task, () -> machine.label(task.toString()), !task.equals(choices.get(0)));
        killIfCrashed(task);
        cancels.afterStep(task);
        if (Completions.isDone(task)) {
            turns.forget(task);
        }
    }

    private void runCall() {
        story.note("thread", () -> "makes a blocking call");
        try {
            Throwable stuck = calls.run(turns.pickCall(calls.waiting.size()));
            if (stuck != null) {
                intrude("A call on another thread blocks. In a run it has to end while all tasks stand still.", stuck);
            }
        } catch (InterruptedException e) {
            interrupted = true;
            halt(() -> e);
        }
    }

    @Override
    protected void idle() {
        long next = Math.min(scheduler.firstDeadline(), network.nextEvent());
        if (intrusion != null) {
            halt(() -> requireNonNull(intrusion));
        } else if (!calls.waiting.isEmpty()) {
            runCall();
        } else if (scheduler.callbacksAwaited > 0 && patience > 0) {
            gaveUpOnAStage = !awaitNews(patience);
            patience = 0;
        } else if (next == Nanos.FOREVER) {
            stuck("");
        } else {
            scheduler.clock.jumpTo(next);
            network.deliverDue();
        }
    }

    /** Is called by whoever posts to the loop. */
    @Override
    public void wake() {
        if (!Thread.currentThread().equals(thread) && !calls.isOnThisThread()) {
            intrude(
                    "The thread \"" + Thread.currentThread().getName() + "\" completed a stage or called into the run.",
                    new Throwable("It did that here"));
        }
        super.wake();
    }

    private void intrude(String what, Throwable place) {
        if (intrusion == null) {
            intrusion = Explorer.notDeterministic(what, place);
        }
    }

    /** An exception may have been on its way to a {@code catch} when its host crashed. An {@code Error} is a bug anyway. */
    @Override
    protected void reported(ExceptionContext report) {
        boolean ofACrash = killing
                || report.task()
                        .filter(task -> network.machineOf(task).hasCrashed())
                        .isPresent();
        if (!ofACrash || !(report.exception().orElse(null) instanceof Exception)) {
            super.reported(report);
        }
    }

    @Override
    protected void failed(Throwable failure) {
        story.end();
    }

    @Override
    protected String limitSetting() {
        return "Simulation.stepLimit(...)";
    }

    /** Itself, for a caller that is inside it. */
    public Run running() {
        if (!scheduler.equals(Scheduler.running())) {
            throw new IllegalStateException("This World belongs to one run. Use it only in the tasks of that run.");
        }
        return this;
    }

    public Random random() {
        return random;
    }

    public <T extends @Nullable Object> Coroutine<Outcome<T>> cancelAnywhere(Coroutine<T> work) {
        return cancels.anywhere(work);
    }

    public <T extends @Nullable Object> Task<T> host(String name, Coroutine<T> main) {
        return network.start(name, main);
    }

    public void partition(String a, String b) {
        story.fault(() -> "partition " + a + " from " + b);
        network.partition(a, b);
    }

    public void heal() {
        story.fault(() -> "heal");
        network.heal();
    }

    public void crash(String host) {
        network.crash(host);
        story.fault(() -> "crash " + host);
        anyCrash = true;
        scheduler.liveFibers().forEach(this::killIfCrashed);
    }

    private boolean killIfCrashed(Fiber task) {
        boolean dies = anyCrash
                && !Completions.isDone(task)
                && !Fibers.isRunning(task)
                && network.machineOf(task).hasCrashed();
        if (dies) {
            killing = true;
            stepper.kill(task);
            killing = false;
        }
        return dies;
    }

    @Override
    public Random stream(long number) {
        return dice.stream(number);
    }

    @Override
    public Object simulation() {
        return plan;
    }
}
