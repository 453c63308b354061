package dev.fermata.processor.check;

import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import dev.fermata.processor.source.Adapter;
import dev.fermata.processor.source.AwaitAdapter;
import dev.fermata.processor.source.Builder;
import dev.fermata.processor.source.ReturnAdapter;
import dev.fermata.processor.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Checks the declarations of adapters, and says why a type can't be awaited or returned. */
final class Adapters {
    /** Only for the wording of an error: the artifact that has the adapter for a type, less its common prefix. */
    private static final Map<String, String> ARTIFACTS = Map.ofEntries(
            Map.entry("reactor.core.publisher.Mono", "reactor"),
            Map.entry("reactor.core.publisher.Flux", "reactor"),
            Map.entry("io.vertx.core.Future", "vertx"),
            Map.entry("io.vertx.core.streams.ReadStream", "vertx"),
            Map.entry("io.smallrye.mutiny.Uni", "mutiny"),
            Map.entry("io.smallrye.mutiny.Multi", "mutiny"),
            Map.entry("io.reactivex.rxjava3.core.Single", "rxjava"),
            Map.entry("io.reactivex.rxjava3.core.Maybe", "rxjava"),
            Map.entry("io.reactivex.rxjava3.core.Completable", "rxjava"),
            Map.entry("io.reactivex.rxjava3.core.Flowable", "rxjava"),
            Map.entry("com.google.common.util.concurrent.ListenableFuture", "guava"),
            Map.entry("io.netty.util.concurrent.Future", "netty"));

    private static final String RETURN_TYPES = "An @Async method must return Coroutine<T>, AsyncIterator<T>,"
            + " CompletableFuture<T>, CompletionStage<T>, Flow.Publisher<T> or a type that has a @ReturnAdapter."
            + " Declare Coroutine<T> and write return result(x), or Coroutine<Void> and return done().";

    private final SourceFile file;
    private final Reporter report;

    Adapters(SourceFile file, Reporter report) {
        this.file = file;
        this.report = report;
    }

    /** Checks any method, which may be an adapter. */
    void checkDeclaration(MethodTree method) {
        if (AwaitAdapter.at(file, method) instanceof Adapter.Invalid invalid) {
            report.error(method, invalid.problem());
        }
        if (Builder.at(file, method) instanceof Adapter.Invalid invalid) {
            report.error(method, invalid.problem());
        }
        Adapter adapter = ReturnAdapter.of(file, file.symbol(method));
        if (adapter instanceof Adapter.Invalid invalid) {
            report.error(method, invalid.problem());
        } else if (adapter != null) {
            List<Adapter> all = file.returnAdapters(adapter.method().getReturnType());
            if (all.size() > 1) {
                report.error(method, tooMany(all));
            }
        }
        if (adapter instanceof ReturnAdapter valid) {
            valid.factories().stream()
                    .filter(factory -> factory.chain().isEmpty())
                    .forEach(factory -> report.error(
                            method,
                            "No method fits the @FinishedValue " + factory.call() + ". Name a static method, or a chain"
                                    + " that starts with one, that returns the adapter's class. Write name(x) if it takes"
                                    + " the value itself, which a stream's can't, and name() if it takes nothing."));
        }
    }

    void checkAwait(MethodInvocationTree call) {
        if (AwaitAdapter.at(file, call) instanceof Adapter.Invalid invalid) {
            report.error(call, unusable(invalid));
        }
    }

    /** Whether the call is one of {@code async}, or of a builder that can be used. */
    boolean checkBuilder(MethodInvocationTree call) {
        if (Builder.at(file, call) instanceof Adapter.Invalid invalid) {
            report.error(call, unusable(invalid));
            return false;
        }
        return true;
    }

    void checkReturnType(MethodTree method, ReturnAdapter adapter) {
        TypeMirror type = ((ExecutableElement) file.symbol(method)).getReturnType();
        if (!adapter.canMake(file.types(), (DeclaredType) type)) {
            report.error(
                    method,
                    "The adapter " + adapter.name() + " can't make a " + type
                            + ". Declare type arguments that its signature allows.");
        }
    }

    /** Reports an {@code @Async} method whose return type makes no async body. */
    void refuseReturnType(MethodTree method) {
        TypeMirror type = ((ExecutableElement) file.symbol(method)).getReturnType();
        List<Adapter> all = file.returnAdapters(type);
        if (all.isEmpty()) {
            report.error(method, missing(type));
        } else {
            report.error(
                    method,
                    all.size() == 1 && all.get(0) instanceof Adapter.Invalid invalid
                            ? unusable(invalid)
                            : tooMany(all));
        }
    }

    private String missing(TypeMirror type) {
        if (type.getKind() != TypeKind.DECLARED) {
            return RETURN_TYPES + (type.getKind() == TypeKind.VOID ? " For a JUnit test, use @AsyncTest instead." : "");
        }
        TypeElement returned = (TypeElement) file.types().asElement(type);
        String artifact = ARTIFACTS.get(returned.getQualifiedName().toString());
        boolean isInModule = !file.facts().moduleOf(file.unit()).isUnnamed();
        if (artifact == null) {
            TypeMirror adapted = adaptedSupertype(type);
            if (adapted != null) {
                return "An @Async method must return the very class that its adapter makes, not a subtype. Declare "
                        + adapted + ".";
            }
            return RETURN_TYPES + (isInModule ? " A module must require the module that has the adapter." : "");
        }
        return "An @Async method can only return " + returned.getSimpleName() + " with its adapter."
                + " Add the dependency dev.fermata:fermata-" + artifact
                + (isInModule ? ", and write requires dev.fermata." + artifact + " in module-info.java." : ".");
    }

    private @Nullable TypeMirror adaptedSupertype(TypeMirror type) {
        for (TypeMirror parent : file.types().directSupertypes(type)) {
            TypeMirror found = file.returnAdapters(parent).isEmpty() ? adaptedSupertype(parent) : parent;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private String tooMany(List<Adapter> all) {
        return file.types().erasure(all.get(0).method().getReturnType()) + " has more than one @ReturnAdapter: "
                + all.stream().map(Adapter::name).sorted().collect(Collectors.joining(" and "))
                + ". Keep one, and remove the others or their dependencies.";
    }

    private static String unusable(Adapter.Invalid adapter) {
        return "The adapter " + adapter.name() + " can't be used. " + adapter.problem();
    }
}
