package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.vertx.VertxAsync.await;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Each task has its own context"
 * @see "Semantics: A framework's context goes both ways"
 */
final class ContextRulesTest extends OnVertx {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    private Context duplicate() {
        try {
            return (Context) context.getClass().getMethod("duplicate").invoke(context);
        } catch (ReflectiveOperationException failed) {
            throw new LinkageError("duplicate", failed);
        }
    }

    /** The contexts that it sees after each kind of wait. */
    @Async
    private Future<Set<Context>> contextsSeen(Future<?> foreign) {
        Set<Context> seen = new java.util.HashSet<>();
        seen.add(Vertx.currentContext());
        await(foreign);
        seen.add(Vertx.currentContext());
        await(sleepMs(1));
        seen.add(Vertx.currentContext());
        seen.add(await(toThread(Vertx::currentContext)));
        seen.add(await(createTask(async(() -> {
            await(sleepMs(1));
            return Vertx.currentContext();
        }))));
        seen.add(Vertx.currentContext());
        return Future.succeededFuture(seen);
    }

    private Future<Set<Context>> startOn(Context where, Future<?> foreign) {
        return on(where, () -> Future.succeededFuture(contextsSeen(foreign)));
    }

    @Test
    void eachTaskKeepsItsContextWhoeverWakesIt() {
        Promise<Void> foreign = Contexts.promise(duplicate());
        List<Context> contexts = List.of(context, duplicate(), duplicate());
        var tasks =
                contexts.stream().map(each -> startOn(each, foreign.future())).toList();
        foreign.complete();
        for (int i = 0; i < contexts.size(); i++) {
            assertThat(join(tasks.get(i))).containsExactly(contexts.get(i));
        }
    }

    @Test
    void aWorkersTaskKeepsItsContext() {
        CompletableFuture<Context> worker = new CompletableFuture<>();
        deploy(
                new AbstractVerticle() {
                    @Override
                    public void start() {
                        worker.complete(this.context);
                    }
                },
                ThreadingModel.WORKER);
        Context own = worker.join();
        assertThat(join(startOn(own, vertx.timer(1)))).containsExactly(own);
    }

    @Test
    void aTaskThatStartedOnNoContextSeesNone() {
        assertThat(join(contextsSeen(vertx.timer(1)))).containsExactly((Object) null);
        Loop hosted = onEventLoop(async(() -> getEventLoop()));
        Promise<Void> foreign = Contexts.promise(context);
        var seen = hosted.submit(async(() -> {
            context.runOnContext(nothing -> foreign.complete());
            return await(contextsSeen(foreign.future()));
        }));
        assertThat(seen.join()).containsExactly((Object) null);
    }

    @Test
    void theFuturesListenersRunOnTheCallersContext() {
        Context caller = duplicate();
        assertThat((Object) on(caller, () -> VertxAsync.future(sleepMs(1)).map(nothing -> Vertx.currentContext())))
                .isSameInstanceAs(caller);
    }

    @Test
    void whoeverWakesATaskHasItsOwnContextBack() {
        Promise<Void> gate = Promise.promise();
        var task = startOn(duplicate(), gate.future());
        Context waker = duplicate();
        Context after = on(waker, () -> {
            gate.complete();
            return Future.succeededFuture(Vertx.currentContext());
        });
        assertThat(after).isSameInstanceAs(waker);
        assertThat(join(task)).doesNotContain(waker);
    }

    @Async
    private Future<String> rename(Future<?> gate) {
        USER.set(USER.get() + " renamed");
        await(gate);
        return Future.succeededFuture(USER.get());
    }

    @Test
    void aCarriedValueBelongsToOneTask() {
        TaskLocal.carry(USER);
        List<String> seen = on(context, () -> {
            Promise<Void> gate = Promise.promise();
            USER.set("ann");
            Future<String> ann = rename(gate.future());
            USER.set("bob");
            Future<String> bob = rename(gate.future());
            gate.complete();
            return Future.all(ann, bob, Future.succeededFuture(USER.get())).map(all -> all.<String>list());
        });
        assertThat(seen).containsExactly("ann renamed", "bob renamed", "bob").inOrder();
    }
}
