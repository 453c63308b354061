package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.every;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.waitAll;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;

/** Takes snapshots while an uplink and a button watcher run in the background, all on one thread. */
public final class CameraStation {
    /** Enough snapshots for everything to go wrong once. */
    public static final long SHORT_SHIFT = 5;

    /** More snapshots than the station will live to take. */
    public static final long FOREVER = Long.MAX_VALUE;

    private static final Duration FRAME_TIMEOUT = Duration.ofMillis(200);
    private static final Duration FRAME_PERIOD = Duration.ofMillis(300);

    private final SimulatedSensor sensor = new SimulatedSensor();
    private final Story story;
    private final Uplink uplink;

    /** Makes a station that tells its story on {@code out}. */
    public CameraStation(PrintStream out) {
        story = new Story(out);
        uplink = new Uplink(story);
    }

    /** The main coroutine: starts up, takes that many snapshots and shuts down. */
    @Async
    public Coroutine<Void> operate(long snapshots) {
        getEventLoop().setExceptionHandler((loop, context) -> reportUnawaited(context));

        Startup startup = new Startup(story);
        await(startup.calibrate());
        await(startup.selfTest());

        story.chapter("At work: a timeout on each frame, and two tasks in the background");
        Task<Void> sending = createTask(uplink.sendForever()).named("uplink");
        Task<Void> watching =
                createTask(new ButtonWatcher(story).watchForever()).named("button");
        try {
            await(snapshotLoop(snapshots));
        } finally {
            // The shutdown pattern. It runs on a normal end, on a failure and on Ctrl-C alike.
            await(shutDown(List.of(sending, watching)));
        }
        return done();
    }

    @Async
    private Coroutine<Void> shutDown(List<Task<Void>> background) {
        story.chapter("Shutdown: cancel the background tasks, then wait for their cleanup");
        background.forEach(Task::cancel);
        try {
            // It passes no cancel on, so a Ctrl-C that comes just now doesn't cut their cleanup short.
            await(waitAll(background));
        } finally {
            // gather would throw their CancelledError, and so hide why we are leaving.
            await(gatherSettled(background));
            story.tell("station", "powered off");
        }
        return done();
    }

    @Async
    private Coroutine<Void> snapshotLoop(long snapshots) {
        // However long a frame takes, the next one is on time.
        for (long tick : awaitEach(every(FRAME_PERIOD))) {
            if (tick > snapshots) {
                break;
            }
            try {
                Frame frame = await(sensor.capture(), FRAME_TIMEOUT);
                story.tell("camera", "captured " + frame);
                uplink.enqueue(frame);
            } catch (TimeoutError e) {
                // By now the capture has been cancelled, and has finished its cleanup.
                story.tell("camera", "no frame in " + FRAME_TIMEOUT.toMillis() + " ms; skipping it");
            }
        }
        return done();
    }

    /** Hears of each task that fails with nobody awaiting it. The default handler would print a stack trace. */
    private void reportUnawaited(ExceptionContext context) {
        String task = context.task().map(Task::name).orElse("unknown");
        String problem = context.exception().map(Throwable::getMessage).orElse(context.message());
        story.tell("handler", "nobody awaited task '" + task + "', which failed: " + problem);
    }
}
