package dev.fermata.rules.driver;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.annotations.Async;
import java.util.concurrent.CountDownLatch;

/** The child JVM of {@link SignalRulesTest}. It prints a line whenever it is ready for the next signal. */
final class SignalledProgram {
    private SignalledProgram() {}

    public static void main(String[] args) throws InterruptedException {
        String mode = args[0];
        switch (mode) {
            case "after run" -> {
                Asyncio.run(sleep(0));
                System.out.println("ready");
                block();
            }
            case "other thread" -> {
                Coroutine<Void> app = app(mode);
                Thread thread = new Thread(() -> Asyncio.run(app));
                thread.start();
                thread.join();
            }
            default -> {
                try {
                    Asyncio.run(app(mode));
                } catch (KeyboardInterrupt e) {
                    System.out.println("KeyboardInterrupt");
                }
            }
        }
    }

    @Async
    private static Coroutine<Void> app(String mode) throws InterruptedException {
        createTask(background());
        await(sleep(0));
        try {
            System.out.println("ready");
            if (mode.equals("exit")) {
                System.exit(7);
            }
            return sleep(3600.0);
        } finally {
            System.out.println("cleaning");
            switch (mode) {
                case "endless cleanup" -> await(sleep(3600.0));
                case "blocked cleanup" -> block();
                default -> await(sleepMs(1));
            }
            System.out.println("main cleaned up");
        }
    }

    @Async
    private static Coroutine<Void> background() {
        try {
            return sleep(3600.0);
        } finally {
            System.out.println("background cleaned up");
        }
    }

    private static void block() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}
