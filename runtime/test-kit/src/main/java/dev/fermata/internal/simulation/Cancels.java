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
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Cancels the work of {@code cancelAnywhere} at the suspension that the seed has picked. */
final class Cancels {
    /** Most runs aim at one of so many suspensions, and the others further. */
    private static final int EARLY = 20;

    private final Dice dice;
    private final Story story;
    private final Random random;

    /** Only asked, never listed, so its order can't leak into a run. */
    private final IdentityHashMap<Fiber, Aim> aims = new IdentityHashMap<>(0);

    /** For a task that is at the chosen suspension, the works to cancel just before it goes on. */
    private final IdentityHashMap<Fiber, List<Fiber>> ambushes = new IdentityHashMap<>(0);

    private static final class Aim {
        int suspensionsLeft;
        boolean waitsForTheAwaited;
    }

    Cancels(Dice dice, Story story) {
        this.dice = dice;
        this.story = story;
        random = dice.streamOf(Dice.Kind.CANCEL);
    }

    @Async
    <T extends @Nullable Object> Coroutine<Outcome<T>> anywhere(Coroutine<T> work) {
        Task<T> task = createTask(work);
        int roll = random.nextInt(20);
        Aim aim = new Aim();
        aim.waitsForTheAwaited = random.nextBoolean();
        // Much work has only a few suspensions, and some has thousands.
        aim.suspensionsLeft = roll < 3
                ? EARLY + random.nextInt(EARLY << random.nextInt(8))
                : random.nextInt(roll < 7 ? EARLY / 5 : EARLY);
        if (roll < 19) {
            aims.put(task, aim);
        }
        return result(await(gatherSettled(List.of(task))).get(0));
    }

    void beforeStep(Fiber task) {
        List<Fiber> works = ambushes.isEmpty() ? null : ambushes.remove(task);
        if (works != null) {
            works.forEach(work -> cancel(work, task, "just as its wait has ended"));
        }
    }

    void afterStep(Fiber task) {
        if (aims.isEmpty()) {
            return;
        }
        if (Completions.isDone(task)) {
            aims.remove(task);
            return;
        }
        for (Fiber work = task; work != null; work = Fibers.parent(work)) {
            Aim aim = aims.get(work);
            if (aim != null && aim.suspensionsLeft-- == 0) {
                aims.remove(work);
                if (aim.waitsForTheAwaited) {
                    ambushes.computeIfAbsent(task, key -> new ArrayList<>()).add(work);
                } else {
                    cancel(work, task, "while it waits");
                }
            }
        }
    }

    private void cancel(Fiber work, Fiber suspended, String when) {
        if (!Completions.isDone(work) && dice.allows(Dice.Kind.CANCEL)) {
            story.fault(() -> "cancel " + work + (work.equals(suspended) ? "" : ", and so " + suspended + ",") + " at "
                    + Objects.requireNonNullElse(Story.placeOf(suspended), "its await") + ", " + when);
            Completions.cancel(work);
        }
    }
}
