package dev.fermata.internal.context;

import java.util.HashSet;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;

/**
 * Finds the providers of one service: Fermata's own, and those that its class loader or the application's lists. Fermata's
 * own are known by name too, since a shaded jar keeps only one of several lists.
 */
public final class ServiceFinder<S> {
    private final Class<S> type;
    private final Consumer<S> onFound;
    private final Set<String> found = new HashSet<>();
    private final Map<ClassLoader, Boolean> searched = new WeakHashMap<>();

    /** Searches at once. Each provider is passed on once, Fermata's own in the order given. */
    public ServiceFinder(Class<S> type, Consumer<S> onFound, String... ownProviders) {
        this.type = type;
        this.onFound = onFound;
        for (String name : ownProviders) {
            addOwn(name);
        }
        search(type.getClassLoader());
        searchApplication();
    }

    private void addOwn(String name) {
        try {
            Class<? extends S> provider =
                    Class.forName(name, false, type.getClassLoader()).asSubclass(type);
            // A named module hides its provider from us, and can't be shaded.
            if (!provider.getModule().isNamed()) {
                onFound.accept(provider.getConstructor().newInstance());
                found.add(name);
            }
        } catch (ClassNotFoundException absent) {
            // Its artifact isn't in use.
        } catch (ReflectiveOperationException failure) {
            throw new ServiceConfigurationError("Can't make " + name, failure);
        }
    }

    /** Searches the calling thread's context class loader, unless that has been done. */
    public void searchApplication() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        if (loader != null) {
            search(loader);
        }
    }

    private synchronized void search(ClassLoader loader) {
        if (searched.put(loader, true) == null && sharesTypeWith(loader)) {
            for (ServiceLoader.Provider<S> provider :
                    ServiceLoader.load(type, loader).stream().toList()) {
                if (found.add(provider.type().getName())) {
                    onFound.accept(provider.get());
                }
            }
        }
    }

    /** A loader with a Fermata of its own, or none, has no provider for this one. */
    private boolean sharesTypeWith(ClassLoader loader) {
        try {
            return Class.forName(type.getName(), false, loader) == type;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
