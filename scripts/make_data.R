# Make the data files of fixtures/. Run from the repository's root.

# NCI60, from the GPL package ISLR: see fixtures/README.md.
saveRDS(ISLR::NCI60, "fixtures/NCI60.rds", compress = "xz", version = 2)

# A synthetic stand-in for the iris tutorial's table of traffic accidents in 342 districts.
# Every name and every count is made up. The districts' sizes are skewed, and the counts follow them.
set.seed(2011)
n <- 342
first <- c("Río", "Peña", "Cañón", "Bahía", "Valle", "Puerto", "Cerro", "Jardín", "Estación",
           "Viña", "Rincón", "Unión", "Llano", "Isla", "Paso", "Vega", "Mesón", "Alto", "Loma")
second <- c("Ámbar", "Añil", "Azul", "Carmín", "Índigo", "Ocre", "Marrón", "Púrpura", "Gris",
            "Coral", "Café", "Limón", "Ébano", "Ópalo", "Rubí", "Jade", "Marfil", "Salmón")
size <- exp(rnorm(n, 0, 1.25))
typical <- c(
  Atropello = 11, "Caída" = 2, "Colisión" = 42, Choque = 21, Volcadura = 6, Otros = 3,
  Muertos = 2.5, "Lesionados Graves" = 9, "Lesionados Menos Graves" = 6, "Lesionados Leves" = 58
)
counts <- sapply(typical, function(rate) rnbinom(n, mu = rate * size, size = 6))
accidents <- data.frame(Comuna = sample(outer(first, second, paste)), counts, check.names = FALSE)
write.csv(accidents, "fixtures/accidents-synthetic.csv", row.names = FALSE, quote = FALSE)

# Synthetic customers, with three missing incomes and a plan named "None", which pandas reads as NA.
set.seed(11)
n <- 120
customers <- data.frame(
  age = sample(18:75, n, TRUE), income = round(rlnorm(n, 10.4, 0.4)), visits = rpois(n, 6),
  spend = round(rgamma(n, 3, 0.02), 2), plan = sample(c("None", "Basic", "Plus"), n, TRUE)
)
customers$income[c(5, 40, 77)] <- NA
write.csv(customers, "fixtures/customers-synthetic.csv", row.names = FALSE, quote = FALSE)
