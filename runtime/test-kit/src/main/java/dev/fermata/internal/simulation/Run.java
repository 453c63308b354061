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
import dev.fermata.internal.bridge.Callback;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Job;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Stepper;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.simulation.net.Machine;
import dev.fermata.internal.simulation.net.MemoryNetwork;
import dev.fermata.internal.testing.Driver;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, and what its {@code World} does. */
public final class Run extends Driver {
    /** How many of the ready jobs a task may be picked from, which bounds the cost of a step. */
    private static final int WINDOW = 64;

    /** How long a replay waits, in all, to see whether another thread ends a wait. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

    /** So many yields at one time take no time. Each one after that takes as long as a real one might. */
    private static final int FREE_YIELDS = 1_000;

    private static final long YIELD_NANOS = 1_000;

    final Dice dice;
    final Story story;

    /** Null unless it is part of an exhaustive search. */
    final @Nullable Path path;

    /** What the report said that was its first failure, if one was. */
    @Nullable
    String report;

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
    private final Chooser chooser;
    private final Pauses pauses;
    private final Answers answers;
    private final Invariants invariants;
    private final Cancels cancels;
    private final ThreadCalls calls = new ThreadCalls();
    private final MemoryNetwork network;
    private final Random random;
    private long patience;

    /** How many steps have ended in a yield, or a late answer, since the loop was last idle. */
    private long yields;

    private boolean anyCrash;
    private boolean killing;

    /** A run that is told keeps its story. One that is patient gives other threads the time to show themselves. */
    Run(Plan plan, Seed seed, @Nullable Path path, boolean told, boolean patient) {
        super(Loop.withVirtualTime(), plan.stepLimit());
        this.plan = plan;
        dice = new Dice(seed);
        story = new Story(scheduler.clock(), told);
        this.path = path;
        chooser = path == null ? new Turns(dice, plan.policy()) : new Script(path, dice, this::canSuspensionMatter);
        cancels = new Cancels(chooser, story, requireNonNull(takeover));
        answers = new Answers(chooser, story);
        invariants = new Invariants(story);
        network = new MemoryNetwork(scheduler, dice, story, answers);
        pauses = new Pauses(plan.longestPauseNanos(), scheduler.clock(), chooser, story, network::machineOf);
        random = chooser.usersRandom();
        patience = patient ? PATIENCE_NANOS : 0;
        scheduler.setPoller(network);
        new SimulatedEnvironment(takeover, answers, network, calls.waiting::add).surround(scheduler);
    }

    /** Returns its failures, first to last. */
    List<Throwable> play() {
        Consumer<Throwable> outer = NewThreads.WATCHER.get();
        NewThreads.WATCHER.set(place -> newThread = newThread == null ? place : newThread);

        try {
            runMain(main());
            invariants.clear();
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
        return scheduler.jobsRun();
    }

    List<Long> cancelPoints() {
        return cancels.points;
    }

    Script script() {
        return (Script) chooser;
    }

    /** Whether anything could happen between the running task's suspension and its next step. */
    private boolean canSuspensionMatter() {
        return stepper.hasOthersReady()
                || cancels.isAiming()
                || !calls.waiting.isEmpty()
                || plan.longestPauseNanos() > 0
                || !invariants.isEmpty();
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
        stepper.fireTimers(due -> {
            boolean hasJob = due.size() > 1 && due.stream().anyMatch(this::isExecutorsJob);
            due.removeIf(timer -> pauses.postpones(timer, stepper) || (hasJob && losesTie(timer)));
            if (due.size() > 1 && chooser.shuffle(due)) {
                story.aside("clock", () -> due.size() + " timers tie, and fire in another order");
            }
        });
    }

    private boolean isExecutorsJob(Job timer) {
        return timer instanceof Fiber task && requireNonNull(takeover).clientOf(task) != null;
    }

    /** Another thread's timer may be just early enough for its value to arrive before a timeout of the same length. */
    private boolean losesTie(Job timer) {
        boolean loses = timer instanceof CancelScope && chooser.holdsCallBack();
        if (loses) {
            stepper.postpone(timer, 1);
        }
        return loses;
    }

    @Override
    protected void step() {
        Fiber chore = requireNonNull(takeover).nextChore();
        if (chore != null) {
            // To try it in other orders would multiply the runs, and to tell it would lengthen the story.
            stepper.run(chore);
            return;
        }
        if (cancels.beforeChoice()) {
            chooser.intervened();
        }
        if (!calls.waiting.isEmpty() && !chooser.holdsCallBack()) {
            runCall();
            return;
        }
        Stepper.Choices choices = stepper.choices(WINDOW, pauses::stalls);
        long stallEnd = pauses.takeNextEnd();
        if (!choices.isAll()) {
            chooser.noteGap("more than " + WINDOW + " tasks were ready at once");
        }
        if (choices.callback() != null) {
            chooser.intervened();
            stepper.run(choices.callback());
        } else if (choices.tasks().isEmpty()) {
            passTime(stallEnd);
        } else {
            Fiber task = chooser.pick(choices.tasks());
            step(task, !task.equals(choices.tasks().get(0)));
        }
        checkInvariants();
    }

    private void step(Fiber task, boolean isOutOfTurn) {
        pauses.beforeStep(task);
        if (killIfCrashed(task)) {
            return;
        }
        Machine machine = network.machineOf(task);
        cancels.beforeStep(task);
        if (failures.isEmpty()) {
            steps++;
            fingerprint = mix(
                    mix(mix(fingerprint, Fibers.number(task)), scheduler.clock().now()), cancels.points.size());
        }
        int looseEnds = story.isKept() ? stepper.looseEnds(WINDOW) : 0;
        story.beforeStep(task);
        if (isOutOfTurn) {
            story.markStep("out of turn");
        }
        stepper.run(task);
        boolean leavesLooseEnd = story.isKept() && stepper.looseEnds(WINDOW) > looseEnds;
        story.afterStep(task, () -> machine.label(task.toString()), leavesLooseEnd);
        killIfCrashed(task);
        cancels.afterStep(task);
        answers.deliver();
        if (Completions.isDone(task)) {
            chooser.forget(task);
        } else if (!Fibers.isParked(task) && ++yields > FREE_YIELDS) {
            chargeForYield();
        }
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * 0x9E3779B97F4A7C15L, 29) + 1;
    }

    /** Tasks that only yield must not keep a timer from firing, however far off that is. */
    private void chargeForYield() {
        long next = nextEvent();
        boolean spins = yields > plan.stepLimit() / 4 && next != Nanos.FOREVER;
        scheduler.clock().jumpTo(spins ? next : Math.min(next, scheduler.clock().now() + YIELD_NANOS));
        network.deliverDue();
    }

    private long nextEvent() {
        return Math.max(scheduler.clock().now(), Math.min(scheduler.firstDeadline(), network.nextEvent()));
    }

    private void checkInvariants() {
        Throwable broken = failures.isEmpty() ? invariants.check() : null;
        if (broken != null) {
            fail(broken);
        }
    }

    private void runCall() {
        chooser.intervened();
        story.aside("thread", () -> "makes a blocking call");
        try {
            Throwable stuck = calls.run(chooser.pickCall(calls.waiting.size()));
            if (stuck != null) {
                intrude("A call on another thread blocks. In a run it has to end while all tasks stand still.", stuck);
            }
        } catch (InterruptedException e) {
            interrupted = true;
            halt(() -> e);
        }
        checkInvariants();
    }

    @Override
    protected void idle() {
        yields = 0;
        if (!cancels.beforeChoice()) {
            passTime(Nanos.FOREVER);
        }
    }

    /** Called when no task can take a step before the given time. */
    private void passTime(long stallEnd) {
        chooser.intervened();
        long next = Math.min(nextEvent(), stallEnd);
        if (intrusion != null) {
            halt(() -> requireNonNull(intrusion));
        } else if (!calls.waiting.isEmpty()) {
            runCall();
        } else if (patience > 0 && mayWaitForAnotherThread()) {
            gaveUpOnAStage = !awaitNews(patience);
            patience = 0;
        } else if (next == Nanos.FOREVER) {
            stuck("");
        } else {
            scheduler.clock().jumpTo(next);
            network.deliverDue();
        }
    }

    /** A wait that has a body or an executor's job behind it is accounted for. */
    private boolean mayWaitForAnotherThread() {
        long forBodies = scheduler.liveFibers().stream()
                .filter(task -> Fibers.waiter(task) instanceof Callback<?> wait && wait.awaited() != null)
                .count();
        return scheduler.callbacksAwaited() > forBodies && !hasForeignWork();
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
            if (failures.isEmpty() && report.exception().isPresent()) {
                // A hash code would differ in a replay.
                String message = Story.withoutHashCodes(report.message());
                this.report = message;
                story.ending(() -> message);
            }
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

    public void note(Object text) {
        story.note(() -> String.valueOf(text));
    }

    public void always(String name, BooleanSupplier invariant) {
        invariants.add(name, invariant);
    }

    public void partition(String a, String b) {
        story.event(() -> "partition " + a + " from " + b);
        network.partition(a, b);
    }

    public void heal() {
        story.event(() -> "heal");
        network.heal();
    }

    public void crash(String host) {
        network.crash(host);
        story.event(() -> "crash " + host);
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
