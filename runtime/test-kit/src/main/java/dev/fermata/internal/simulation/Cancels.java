package dev.fermata.internal.simulation;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.takeover.Takeover;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Cancels the work of {@code cancelAnywhere}. It follows each task that such a cancel would reach. */
final class Cancels {
    /** Tasks may await one another in a ring. */
    private static final int LONGEST_CHAIN = 10_000;

    /** Decides when one piece of work is cancelled. Each method gives the suspended task to blame, or null for not now. */
    interface Trigger {
        /** A task of the work has suspended. This is the work's suspension of that number, counted from one. */
        @Nullable
        Fiber suspended(Fiber task, int number);

        /** A task of the work is about to take a step. */
        @Nullable
        Fiber beforeStep(Fiber task);

        /** The run is about to choose what comes next. */
        @Nullable
        Fiber beforeChoice();
    }

    /** Strikes at one suspension: at once, or just before the task goes on. */
    static final class Ambush implements Trigger {
        private final int aim;
        private final boolean whenWoken;
        private final Dice dice;
        private @Nullable Fiber waiting;

        Ambush(int aim, boolean whenWoken, Dice dice) {
            this.aim = aim;
            this.whenWoken = whenWoken;
            this.dice = dice;
        }

        @Override
        public @Nullable Fiber suspended(Fiber task, int number) {
            if (number != aim || !dice.allows(Dice.Kind.CANCEL)) {
                return null;
            }
            waiting = task;
            return whenWoken ? null : task;
        }

        @Override
        public @Nullable Fiber beforeStep(Fiber task) {
            return waiting != null && (task.equals(waiting) || Completions.isDone(waiting)) ? waiting : null;
        }

        @Override
        public @Nullable Fiber beforeChoice() {
            return null;
        }
    }

    private static final class Work {
        final Fiber task;
        final Trigger trigger;
        int suspensions;

        Work(Fiber task, Trigger trigger) {
            this.task = task;
            this.trigger = trigger;
        }
    }

    /** A hash of each place where it has cancelled. */
    final List<Long> points = new ArrayList<>(0);

    private final Chooser chooser;
    private final Story story;
    private final Takeover takeover;
    private final List<Work> works = new ArrayList<>(0);

    Cancels(Chooser chooser, Story story, Takeover takeover) {
        this.takeover = takeover;
        this.chooser = chooser;
        this.story = story;
    }

    @Async
    <T extends @Nullable Object> Coroutine<Outcome<T>> anywhere(Coroutine<T> work) {
        Task<T> task = createTask(work);
        works.add(new Work(task, chooser.newTrigger()));
        return result(await(gatherSettled(List.of(task))).get(0));
    }

    /** Whether some work may still be cancelled. */
    boolean isAiming() {
        return !works.isEmpty();
    }

    /** Returns whether it has cancelled something. */
    boolean beforeChoice() {
        int before = points.size();
        ask(work -> work.trigger.beforeChoice());
        return points.size() > before;
    }

    void beforeStep(Fiber task) {
        ask(work -> reaches(work.task, task) ? work.trigger.beforeStep(task) : null);
    }

    /** The end of an executor's job counts as a suspension, since a chain of operators then waits for its next one. */
    void afterStep(Fiber task) {
        if (!Completions.isDone(task) || takeover.clientOf(task) != null) {
            ask(work -> reaches(work.task, task) ? work.trigger.suspended(task, ++work.suspensions) : null);
        }
    }

    private void ask(Function<Work, @Nullable Fiber> question) {
        if (works.isEmpty()) {
            return;
        }
        for (Work work : List.copyOf(works)) {
            Fiber suspended = Completions.isDone(work.task) ? null : question.apply(work);
            if (suspended != null) {
                cancel(work, Completions.isDone(suspended) ? work.task : suspended);
            }
            if (suspended != null || Completions.isDone(work.task)) {
                works.remove(work);
            }
        }
    }

    private boolean reaches(Fiber work, Fiber task) {
        Fiber next = task;
        for (int i = 0; i < LONGEST_CHAIN && next != null && !next.equals(work); i++) {
            Fiber client = takeover.clientOf(next);
            next = client == null || client.equals(next) ? Fibers.canceller(next) : client;
        }
        return work.equals(next);
    }

    private void cancel(Work work, Fiber suspended) {
        boolean isWoken = !Fibers.isParked(suspended);
        int place = Arrays.hashCode(Fibers.awaits(suspended, true, 64));
        points.add((long) place << 32 | (long) work.suspensions << 1 | (isWoken ? 1 : 0));
        story.event(() -> "cancel " + work.task + (work.task.equals(suspended) ? "" : ", and so " + suspended + ",")
                + " at " + Objects.requireNonNullElse(Story.placeOf(suspended), "its await")
                + (isWoken ? ", just as its wait has ended" : ", while it waits"));
        Completions.cancel(work.task);
    }
}
