package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

/** Starts a save to the memory card at each press of the button. */
final class ButtonWatcher {
    private final Story story;

    ButtonWatcher(Story story) {
        this.story = story;
    }

    @Async
    Coroutine<Void> watchForever() {
        try {
            for (long press : awaitEach(SimulatedButton.presses())) {
                story.tell("button", "press " + press + "; saving to the card");
                // Nobody awaits this task, so its failure goes to the loop's exception handler.
                createTask(SimulatedCard::write).named("save");
            }
            return done();
        } finally {
            story.tell("button", "stopped watching");
        }
    }
}
