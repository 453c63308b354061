package dev.fermata.context;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Logs and spans follow the task"
 */
@SuppressWarnings("try") // A scope is only there to be closed.
class MicrometerTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final ThreadLocal<List<String>> NOTES = ThreadLocal.withInitial(ArrayList::new);

    private final ContextRegistry accessors = ContextRegistry.getInstance();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final AtomicInteger openScopes = new AtomicInteger();

    @BeforeEach
    void countScopes() {
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onScopeOpened(Observation.Context context) {
                openScopes.incrementAndGet();
            }

            @Override
            public void onScopeClosed(Observation.Context context) {
                openScopes.decrementAndGet();
            }
        });
    }

    @AfterEach
    void forget() {
        accessors.removeThreadLocalAccessor("tenant");
        accessors.removeThreadLocalAccessor("notes");
    }

    @Test
    void eachTaskKeepsItsOwnValue() {
        accessors.registerThreadLocalAccessor("tenant", TENANT);
        TENANT.set("host");
        assertThat(Loop.withVirtualTime().run(gather(swap("a"), swap(null), swap("c"))))
                .containsExactly("host then a", "host then null", "host then c")
                .inOrder();
        assertThat(TENANT.get()).isEqualTo("host");
    }

    @Test
    void anAccessorMayBeRegisteredInsideARunningTask() {
        List<String> seen = Loop.withVirtualTime().run(async(() -> {
            await(sleep(1));
            accessors.registerThreadLocalAccessor("tenant", TENANT);
            TENANT.set("parent");
            return await(gather(swap("a"), swap("b")));
        }));
        assertThat(seen).containsExactly("parent then a", "parent then b").inOrder();
        assertThat(TENANT.get()).isNull();
    }

    @Test
    void valuesThatAreEqualAreStillSwapped() {
        accessors.registerThreadLocalAccessor("notes", NOTES);
        List<String> ofThread = NOTES.get();
        run(async(() -> {
            List<String> ofTask = new ArrayList<>();
            NOTES.set(ofTask);
            await(sleep(0));
            assertThat(NOTES.get()).isSameInstanceAs(ofTask);
        }));
        assertThat(NOTES.get()).isSameInstanceAs(ofThread);
    }

    @Test
    void theScopesOpenedForAnInheritedObservationAreClosed() {
        Observation request = Observation.start("request", observations);
        run(async(() -> {
            Coroutine<Observation> child = async(() -> {
                await(sleep(0));
                return observations.getCurrentObservation();
            });
            var task = request.scoped(() -> createTask(child));
            assertThat(await(task)).isSameInstanceAs(request);
            assertThat(observations.getCurrentObservation()).isNull();
        }));
        assertThat(observations.getCurrentObservationScope()).isNull();
        assertThat(openScopes.get()).isEqualTo(0);
    }

    @Test
    void observationScopesStayOpenAcrossAwaits() {
        Loop.withVirtualTime().run(gather(nest(null, 3), nest(null, 2)));
        assertThat(observations.getCurrentObservationScope()).isNull();
    }

    @Test
    void theThreadGetsItsOwnObservationBack() {
        Observation host = Observation.start("host", observations);
        try (Observation.Scope scope = host.openScope()) {
            Loop.withVirtualTime().run(gather(nest(host, 3), nest(host, 2)));
            assertThat(observations.getCurrentObservationScope()).isSameInstanceAs(scope);
        }
        assertThat(observations.getCurrentObservationScope()).isNull();
    }

    @Async
    private static Coroutine<String> swap(String tenant) {
        String inherited = TENANT.get();
        TENANT.set(tenant);
        await(sleep(1));
        return result(inherited + " then " + TENANT.get());
    }

    @Async
    private Coroutine<Void> nest(Observation parent, int depth) {
        Observation observation = Observation.start("depth " + depth, observations);
        assertThat(observation.getContext().getParentObservation()).isSameInstanceAs(parent);
        try (Observation.Scope scope = observation.openScope()) {
            await(sleep(1));
            if (depth > 0) {
                await(nest(observation, depth - 1));
                await(gather(nest(observation, depth - 1), nest(observation, 0)));
            }
            assertThat(observations.getCurrentObservation()).isSameInstanceAs(observation);
        }
        await(sleep(1));
        assertThat(observations.getCurrentObservation()).isSameInstanceAs(parent);
        return done();
    }
}
