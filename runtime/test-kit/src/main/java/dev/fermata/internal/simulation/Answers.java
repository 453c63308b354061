package dev.fermata.internal.simulation;

import java.util.ArrayList;
import java.util.List;

/** The answers that were ready when a task asked, as a mock's are, and that a run makes come late. */
public final class Answers {
    private final Chooser chooser;
    private final Story story;
    private final List<Runnable> late = new ArrayList<>(0);
    private long asked;

    Answers(Chooser chooser, Story story) {
        this.story = story;
        this.chooser = chooser;
    }

    public boolean delaysNext() {
        asked++;
        boolean delays = chooser.delaysAnswer();
        if (delays) {
            story.markStep("late answer");
        }
        return delays;
    }

    long asked() {
        return asked;
    }

    void add(Runnable delivery) {
        late.add(delivery);
    }

    /** Called after each step. The task is then ready, and any other may still go first. */
    void deliver() {
        while (!late.isEmpty()) {
            late.remove(0).run();
        }
    }
}
