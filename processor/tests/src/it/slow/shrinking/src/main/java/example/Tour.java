package example;

import static dev.fermata.Asyncio.*;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.TaskLocal;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;
import org.slf4j.MDC;

/** Uses each part of the runtime that finds something by its name. */
public final class Tour {
    private static final TaskLocal<String> GUEST = new TaskLocal<>();

    public static void main(String[] arguments) {
        run(new Tour().visit());
    }

    @Async
    Coroutine<Void> visit() {
        System.out.println("gather " + await(gather(greet("Ada"), greet("Bo"))));
        try (var deadline = Timeout.after(0.01)) {
            await(sleep(600.0));
        } catch (TimeoutError late) {
            System.out.println("timeout");
        }
        for (int number : awaitEach(countdown(2))) {
            System.out.println("item " + number);
        }
        var later = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS);
        System.out.println(await(CompletableFuture.supplyAsync(() -> "stage", later)));
        System.out.println(await(toThread(() -> "thread")));
        String answer = await(suspend(caller -> later.execute(() -> caller.resume("callback"))));
        System.out.println(answer);
        System.out.println("dump " + await(toThread(Tour::dump)).contains("visit(Tour.java:"));
        try {
            await(order());
        } catch (IllegalStateException failure) {
            for (StackTraceElement call : failure.getStackTrace()) {
                System.out.println("at " + call);
            }
        }
        return done();
    }

    @Async
    Coroutine<String> greet(String guest) {
        GUEST.set(guest);
        MDC.put("guest", guest);
        await(sleep(0));
        return result(GUEST.get() + "/" + MDC.get("guest"));
    }

    @Async
    AsyncIterator<Integer> countdown(int from) {
        for (int left = from; left > 0; left--) {
            await(sleep(0));
            emit(left);
        }
        return end();
    }

    @Async
    Coroutine<Void> order() {
        await(pay());
        return done();
    }

    @Async
    Coroutine<Void> pay() {
        await(sleep(0));
        throw new IllegalStateException("declined");
    }

    /** The bean is registered in the background. */
    private static String dump() throws Exception {
        var server = ManagementFactory.getPlatformMBeanServer();
        for (int i = 0; i < 3000; i++) {
            for (ObjectName bean : server.queryNames(new ObjectName("*:type=Tasks,*"), null)) {
                return (String) server.invoke(bean, "dumpTasks", null, null);
            }
            Thread.sleep(10);
        }
        return "no bean";
    }
}
