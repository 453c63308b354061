package dev.fermata.demo.signup;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.reactor.ReactorAsync.createTask;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.test.Exploration;
import dev.fermata.test.Simulation;
import dev.fermata.test.SimulationFailure;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import reactor.core.publisher.Mono;

/** Finds the bug of {@link Signups} with a fake that answers at once, and then proves the corrected version. */
public final class SignupSimulation {
    private SignupSimulation() {}

    private static final class FakeUsers implements Signups.Users {
        private final Set<String> names = new HashSet<>();

        @Override
        public Mono<Boolean> exists(String name) {
            return Mono.just(names.contains(name));
        }

        @Override
        public Mono<Void> save(String name) {
            return saveIfAbsent(name).then();
        }

        @Override
        public Mono<Boolean> saveIfAbsent(String name) {
            return Mono.just(names.add(name));
        }
    }

    @Async
    private static Coroutine<Void> twoRequests(BiFunction<Signups, String, Mono<String>> method) {
        Signups signups = new Signups(new FakeUsers());
        List<String> answers = await(gather(
                createTask(method.apply(signups, "tea")).named("ann"),
                createTask(method.apply(signups, "tea")).named("bob")));
        if (!answers.contains("taken")) {
            throw new AssertionError("both users got the name: " + answers);
        }
        return done();
    }

    /** Prints each stage. */
    public static void show(PrintStream out) {
        out.println(
                "A service that returns Mono checks that a name is free, and saves it. Two users want the same one.\n");
        Simulation search = Simulation.create().exhaustive();
        try {
            search.explore(world -> twoRequests(Signups::signUp));
            throw new IllegalStateException("The simulation didn't find the bug");
        } catch (SimulationFailure found) {
            out.println(found.getMessage());
        }
        Exploration all = search.explore(world -> twoRequests(Signups::signUpCorrected));
        out.println("With one call that checks and saves, " + all + "\n");
    }
}
