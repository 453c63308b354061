package dev.fermata.reactor.internal;

import java.util.HashSet;
import java.util.Set;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.util.ClassUtils;

/**
 * Puts a {@link SafeTransactionManager} in front of a Spring Boot application's own. Boot makes it a bean. A manager that is
 * declared by its class may be injected by that, so it stays, and the safe one is a primary bean beside it.
 */
public final class SafeTransactions implements BeanFactoryPostProcessor {
    /** For Spring. */
    public SafeTransactions() {}

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (ClassUtils.isPresent(
                "org.springframework.transaction.TransactionManager", getClass().getClassLoader())) {
            Managers.protect(beans);
        }
    }

    /** A class of its own, since an application may have no transactions. */
    private static final class Managers {
        static void protect(ConfigurableListableBeanFactory beans) {
            Set<String> replaceable = new HashSet<>();
            String[] all = beans.getBeanNamesForType(TransactionManager.class, true, false);
            for (String name : beans.getBeanNamesForType(ReactiveTransactionManager.class, true, false)) {
                Class<?> declared = beans.getType(name, false);
                if (declared == ReactiveTransactionManager.class) {
                    replaceable.add(name);
                } else if (all.length == 1
                        && beans.containsBeanDefinition(name)
                        && beans instanceof BeanDefinitionRegistry registry) {
                    beans.getBeanDefinition(name).setPrimary(false);
                    registry.registerBeanDefinition(
                            "fermataTransactionManager",
                            BeanDefinitionBuilder.rootBeanDefinition(SafeTransactionManager.class)
                                    .addConstructorArgReference(name)
                                    .setPrimary(true)
                                    .getBeanDefinition());
                }
            }
            beans.addBeanPostProcessor(new BeanPostProcessor() {
                @Override
                public Object postProcessAfterInitialization(Object bean, String name) {
                    return replaceable.contains(name)
                            ? new SafeTransactionManager((ReactiveTransactionManager) bean)
                            : bean;
                }
            });
        }
    }
}
