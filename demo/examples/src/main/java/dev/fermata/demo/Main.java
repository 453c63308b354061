package dev.fermata.demo;

import static dev.fermata.Asyncio.run;

import dev.fermata.KeyboardInterrupt;
import dev.fermata.demo.camera.CameraStation;
import dev.fermata.demo.fetch.Fetcher;
import dev.fermata.demo.kv.KeyValueServer;
import dev.fermata.demo.signup.SignupSimulation;
import dev.fermata.demo.store.StoreSimulation;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;

/** Runs the demo that the arguments name. */
public final class Main {
    private static final String USAGE = """
            Usage: mvn -q compile exec:java [-Dexec.args="ARGUMENTS"]

              [camera]            a camera station with a simulated sensor, for a few seconds
              [camera] --forever  the same, until Ctrl-C
              kv [PORT]           a key-value server for redis-cli on 127.0.0.1, until Ctrl-C (default: 6379)
              fetch [URL...]      fetches http or https URLs, or else from a flaky server of its own
              simulate            finds a bug in a Mono service and one in a replicated store, and tells their stories
              --help              this text
            """;

    private static final int EXIT_FAILURE = 1;
    private static final int EXIT_USAGE = 2;
    private static final int EXIT_INTERRUPTED = 130;

    private Main() {}

    /** Exits with 1 if the demo fails, with 2 for unknown arguments and, as shells expect, with 130 after Ctrl-C. */
    public static void main(String[] args) {
        try {
            int status = dispatch(List.of(args));
            if (status != 0) {
                System.exit(status);
            }
        } catch (IOException e) {
            System.err.println("Failed: " + e.getMessage());
            System.exit(EXIT_FAILURE);
        } catch (KeyboardInterrupt e) {
            System.out.println("\nInterrupted.");
            System.exit(EXIT_INTERRUPTED);
        }
    }

    private static int dispatch(List<String> args) throws IOException {
        String arguments = String.join(" ", args);
        switch (arguments) {
            case "", "camera" -> camera(CameraStation.SHORT_SHIFT);
            case "--forever", "camera --forever" -> camera(CameraStation.FOREVER);
            case "kv" -> run(new KeyValueServer(System.out).serve(6379));
            case "fetch" -> run(new Fetcher(System.out, Duration.ofSeconds(1)).fetchFromFlakyServer());
            case "simulate" -> {
                SignupSimulation.show(System.out);
                StoreSimulation.show(System.out);
            }
            case "--help" -> System.out.print(USAGE);
            default -> {
                return withParameters(arguments, args.get(0), args.subList(1, args.size()));
            }
        }
        return 0;
    }

    private static int withParameters(String arguments, String demo, List<String> parameters) throws IOException {
        if (demo.equals("kv") && parameters.size() == 1 && isPort(parameters.get(0))) {
            run(new KeyValueServer(System.out).serve(Integer.parseInt(parameters.get(0))));
            return 0;
        } else if (demo.equals("fetch") && parameters.stream().allMatch(Main::isUrl)) {
            List<URI> urls = parameters.stream().map(URI::create).toList();
            return run(new Fetcher(System.out, Duration.ofSeconds(10)).fetchAll(urls)) == 0 ? 0 : EXIT_FAILURE;
        }
        System.err.print("Unknown arguments: " + arguments + "\n" + USAGE);
        return EXIT_USAGE;
    }

    private static boolean isPort(String text) {
        return text.matches("\\d{1,5}") && Integer.parseInt(text) <= 65_535;
    }

    private static boolean isUrl(String text) {
        try {
            return HttpRequest.newBuilder(URI.create(text)).build().uri().getPort() <= 65_535;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static void camera(long snapshots) {
        System.out.println("A camera station with a simulated sensor");
        run(new CameraStation(System.out).operate(snapshots));
    }
}
