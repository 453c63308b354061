// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.annotations.Async;
import dev.fermata.internal.StateMachine;
import dev.fermata.internal.Step;
import dev.fermata.processor.fixture.Box;
import dev.fermata.processor.fixture.Boxes;
import dev.fermata.processor.fixture.Job;
import dev.fermata.processor.fixture.Jobs;

abstract class Shelf {
    abstract Box<String> title(int id);

    abstract Job<Integer> stock(String title);

    @Async
    Box<String> label(int id) {
        class LabelState extends StateMachine<String> {
            String left;
            String save(String a) { left = a; return null; }
            protected void release() { save(null); }
            protected StackTraceElement position() { return at("label", "Shelf.java", 14, 15, 16, 16); }
        }
        @SuppressWarnings("fallthrough") Step<LabelState, String> step = machine -> {
            String left = machine.left;
            switch (machine.resumePoint()) {
                case 0:
                    if (machine.suspendsOn(Boxes.from(title(id)), 1)) return machine.suspended(); // line 15
                case 1:
                    String title = machine.awaited();
                    left = title + ": ";
                    if (machine.suspendsOn(Jobs.from(stock(title)), 2)) return machine.save(left); // line 16
                case 2:
                    if (machine.suspendsOn(Boxes.from(Box.of(left + machine.<Integer>awaited())), 3)) return machine.suspended(); // line 16
                case 3: default:
                    return machine.awaited();
            }
        };
        return Boxes.box(() -> StateMachine.of(new LabelState(), step));
    }

    @Async
    Job<Integer> count(int id) {
        class CountState extends StateMachine<Integer> {
            protected StackTraceElement position() { return at("count", "Shelf.java", 20, 21, 21); }
        }
        @SuppressWarnings("fallthrough") Step<CountState, Integer> step = machine -> {
            switch (machine.resumePoint()) {
                case 0:
                    if (machine.suspendsOn(Boxes.from(title(id)), 1)) return machine.suspended(); // line 21
                case 1:
                    if (machine.suspendsOn(Jobs.from(stock(machine.<String>awaited())), 2)) return machine.suspended(); // line 21
                case 2: default:
                    return machine.awaited();
            }
        };
        return Jobs.job(StateMachine.of(new CountState(), step));
    }
}
