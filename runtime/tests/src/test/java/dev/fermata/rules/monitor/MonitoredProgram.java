package dev.fermata.rules.monitor;

import static dev.fermata.Asyncio.*;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import io.netty.channel.DefaultEventLoop;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;

/** What {@link MonitoringTest} runs in a JVM of its own. */
final class MonitoredProgram {
    private MonitoredProgram() {}

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "late JMX" -> lateJmx();
            case "late JFR" -> lateJfr(args[1].equals("hosted") ? Loop.on(new DefaultEventLoop()) : onOwnThread());
            case "thresholds" -> thresholds(Path.of(args[1]));
            default -> redeploy();
        }
        System.exit(0);
    }

    private static Loop onOwnThread() {
        Loop loop = Loop.create();
        CompletableFuture<Boolean> running = new CompletableFuture<>();
        new Thread(() -> loop.run(async(() -> {
                    running.complete(true);
                    while (true) {
                        await(sleepMs(20));
                    }
                })))
                .start();
        running.join();
        return loop;
    }

    private static void leaveStuck(Loop loop, String name) {
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        var unused = loop.submit(MonitoredWork.stuck(name, reached));
        reached.join();
    }

    private static void waitForOperator() throws IOException {
        System.out.println("ready");
        System.in.readAllBytes();
    }

    /** No loop takes a step once JMX has started: one is idle, and the other is blocked. */
    private static void lateJmx() throws Exception {
        leaveStuck(Loop.on(new DefaultEventLoop()), "request");
        CompletableFuture<Boolean> blocked = new CompletableFuture<>();
        var unused = Loop.on(new DefaultEventLoop()).submit(async(() -> {
            currentTask().named("blocker");
            Semaphore never = new Semaphore(0);
            blocked.complete(true);
            holdLoop(never);
        }));
        blocked.join();
        waitForOperator();
        until(() -> beans().size() == 1);
        System.out.println(dumps());
    }

    private static void holdLoop(Semaphore never) {
        never.acquireUninterruptibly();
    }

    private static void lateJfr(Loop loop) throws Exception {
        // With a carrier, the loop already has a watcher.
        TaskLocal.carry(new ThreadLocal<String>());
        loop.setExceptionHandler((unused, report) -> {});
        leaveStuck(loop, "request");
        waitForOperator();
        until(() -> FlightRecorder.getFlightRecorder().getEventTypes().stream()
                .anyMatch(type -> type.getName().equals("dev.fermata.TaskDump")));
        joinMonitorThreads();
        loop.submit(MonitoredWork.misbehave("late", 120)).join();
        System.out.println("done");
        Thread.currentThread().join();
    }

    private static void thresholds(Path folder) throws IOException {
        for (Duration threshold : List.of(Duration.ofMillis(5), Duration.ofHours(1))) {
            try (Recording recording = new Recording()) {
                recording.enable("dev.fermata.SlowStep").withThreshold(threshold);
                recording.setToDisk(true);
                recording.start();
                Loop loop = Loop.create();
                loop.setExceptionHandler((unused, report) -> {});
                loop.run(MonitoredWork.misbehave("brief", 10));
                recording.dump(folder.resolve(threshold + ".jfr"));
            }
        }
    }

    private static void redeploy() throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("dev.fermata.TaskDump");
            recording.start();
            List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
            serveInOwnLoader(
                    "first",
                    loaders,
                    () -> serveInOwnLoader("second", loaders, () -> {
                        joinMonitorThreads();
                        System.out.println(beans());
                        System.out.println(dumps());
                        return true;
                    }));
            until(() -> {
                System.gc();
                return loaders.stream().allMatch(loader -> loader.refersTo(null)) && beans().isEmpty();
            });
        }
        System.out.println("unloaded");
    }

    /** On a thread that then ends, as an application's own do. */
    private static boolean serveInOwnLoader(
            String name, List<WeakReference<ClassLoader>> loaders, Callable<Boolean> meanwhile) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            loaders.add(new WeakReference<>(loader));
            FutureTask<Boolean> inner = new FutureTask<>(meanwhile);
            FutureTask<Object> application = new FutureTask<>(() -> loader.loadClass(MonitoredWork.class.getName())
                    .getMethod("serve", String.class, Runnable.class)
                    .invoke(null, name, inner));
            Thread thread = new Thread(application);
            thread.setContextClassLoader(loader);
            thread.start();
            application.get();
            return inner.get();
        }
    }

    private static void joinMonitorThreads() throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("fermata-monitor")) {
                thread.join();
            }
        }
    }

    private static Set<ObjectName> beans() throws JMException {
        return new TreeSet<>(
                ManagementFactory.getPlatformMBeanServer().queryNames(new ObjectName("dev.fermata:*"), null));
    }

    private static String dumps() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        StringBuilder text = new StringBuilder();
        for (ObjectName name : beans()) {
            String operation = server.getMBeanInfo(name).getOperations()[0].getName();
            text.append(operation).append(":\n").append(server.invoke(name, operation, null, null));
        }
        return text.toString();
    }

    /** For what the JDK gives no signal of. */
    private static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
    }
}
