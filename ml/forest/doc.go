// Package forest fits random forests for regression and classification on
// tables of numbers and categories with missing values.
//
// The method is that of Wang, Zhang, Yue, Hao and Wu (Yunnan University,
// patent CN106897109B). Each tree grows on a bootstrap sample. A node draws
// some features, tries a few cuts on each, and keeps the cut that leaves the
// least size-weighted variance. Classification minimises the variance of the
// class indicators, which is the Gini impurity.
//
// Trees never see a column itself, only its views: orderings of the rows by
// 31-bit keys. A complete numeric column has one view; one with gaps has two,
// with the gaps at opposite ends; a categorical column has orderings of its
// categories. So every split is one integer comparison, in fitting and in
// prediction alike.
//
// The same data, options and random source give the same model at any thread
// count. A fitted model is safe for concurrent use.
package forest
