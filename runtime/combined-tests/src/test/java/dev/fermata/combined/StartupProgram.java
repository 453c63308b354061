package dev.fermata.combined;

import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.ContextCarrier;
import dev.fermata.annotations.Async;
import io.micrometer.context.ContextRegistry;
import io.vertx.core.Vertx;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.ObjectName;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What only a fresh JVM can show. {@link StartupTest} runs it. */
public final class StartupProgram {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private StartupProgram() {}

    public static final class Tenants implements ContextCarrier<String> {
        @Override
        public String capture() {
            return TENANT.get();
        }

        @Override
        public void install(String tenant) {
            TENANT.set(tenant);
        }
    }

    @Async
    private static Mono<String> tenant() {
        await(sleepMs(1));
        return Mono.just(String.valueOf(TENANT.get()));
    }

    public static void main(String[] args) throws Exception {
        TENANT.set("ann");
        switch (args[0]) {
            case "blockhound" -> {
                // A carrier's failure is only reported, so the calls are collected rather than thrown.
                Queue<Object> blockingCalls = new ConcurrentLinkedQueue<>();
                BlockHound.install(builder -> builder.blockingMethodCallback(blockingCalls::add));
                Mono.delay(Duration.ofMillis(1), Schedulers.parallel())
                        .then(tenant())
                        .block();
                System.out.println(blockingCalls);
            }
            case "application" -> {
                URL[] path = {Path.of(args[1]).toUri().toURL()};
                Thread.currentThread().setContextClassLoader(new URLClassLoader(path));
                System.out.println(tenant().block());
            }
            case "shaded" -> {
                ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
                System.out.println(tenant().block());
            }
            case "jmx" -> dumpOfVertx();
            default -> logs();
        }
    }

    @Async
    private static CompletableFuture<String> request(CompletableFuture<Boolean> reached) {
        currentTask().named("request");
        reached.complete(true);
        await(sleep(3600.0));
        return CompletableFuture.completedFuture("late");
    }

    private static void dumpOfVertx() throws Exception {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        Vertx.vertx().runOnContext(nothing -> {
            var unused = request(reached);
        });
        reached.join();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        CountDownLatch registered = new CountDownLatch(1);
        server.addNotificationListener(
                MBeanServerDelegate.DELEGATE_NAME, (news, unused) -> registered.countDown(), null, null);
        System.setProperty("fermata.jmx", "true");
        registered.await();
        System.out.println(server.invoke(new ObjectName("dev.fermata:type=Tasks,copy=1"), "dumpTasks", null, null));
        System.exit(0);
    }

    private static void logs() {
        Logger.getLogger("").addHandler(new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord line) {
                System.out.println(line.getLoggerName() + " " + line.getLevel() + " "
                        + line.getThrown().getMessage());
            }
        });
        run(async(() -> {
            createTask(failed(new IllegalStateException("lost")));
            await(sleep(0));
        }));
    }
}
