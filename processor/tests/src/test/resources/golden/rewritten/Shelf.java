// Rewritten by Fermata. This is the code that runs; edit the original instead.

import dev.fermata.annotations.Async;
import dev.fermata.internal.machine.StateMachine;
import dev.fermata.processor.fixture.Box;
import dev.fermata.processor.fixture.Boxes;
import dev.fermata.processor.fixture.Job;
import dev.fermata.processor.fixture.Jobs;

abstract class Shelf {
    abstract Box<String> title(int id);

    abstract Job<Integer> stock(String title);

    @Async
    Box<String> label(int id) {
        return Boxes.box(() -> new LabelState(this, id));
    }

    private String labelStep(LabelState state, int id) throws Throwable {
        String title = null;
        String left = state.left;
        if (state.reaches(1)) {
            // 15: await(title(id))
            if (state.isRunning()) state.start(Boxes.from(title(id)));
            if (state.suspendsAt(1)) return state.suspended();
            title = state.awaited();
            left = title + ": ";
        }
        Integer stockResult = null;
        if (state.reaches(2)) {
            // 16: await(stock(title))
            if (state.isRunning()) state.start(Jobs.from(stock(title)));
            if (state.suspendsAt(2)) {
                state.left = left;
                return state.suspended();
            }
            stockResult = state.<Integer>awaited();
        }
        // 16: return Box.of(title + ": " + await(stock(title)))
        if (state.isRunning()) state.start(Boxes.from(Box.of(left + stockResult)));
        if (state.suspendsAt(3)) return state.suspended();
        return state.awaited();
    }

    @Async
    Job<Integer> count(int id) {
        return Jobs.job(new CountState(this, id));
    }

    private Integer countStep(CountState state, int id) throws Throwable {
        String titleResult = null;
        if (state.reaches(1)) {
            // 21: await(title(id))
            if (state.isRunning()) state.start(Boxes.from(title(id)));
            if (state.suspendsAt(1)) return state.suspended();
            titleResult = state.<String>awaited();
        }
        // 21: return stock(await(title(id)))
        if (state.isRunning()) state.start(Jobs.from(stock(titleResult)));
        if (state.suspendsAt(2)) return state.suspended();
        return state.awaited();
    }

    private static final class LabelState extends StateMachine<String> {
        Shelf self;
        int id;
        String left;

        LabelState(Shelf self, int id) {
            super(FORMAT);
            this.self = self;
            this.id = id;
        }

        public Object run() throws Throwable {
            return self.labelStep(this, id);
        }

        protected void dropArguments() { self = null; }
        protected void dropVariables() { left = null; }
        protected StackTraceElement position() { return at("label", "Shelf.java", 14, 15, 16, 16); }
    }

    private static final class CountState extends StateMachine<Integer> {
        Shelf self;
        int id;

        CountState(Shelf self, int id) {
            super(FORMAT);
            this.self = self;
            this.id = id;
        }

        public Object run() throws Throwable {
            return self.countStep(this, id);
        }

        protected void dropArguments() { self = null; }
        protected StackTraceElement position() { return at("count", "Shelf.java", 20, 21, 21); }
    }
}
